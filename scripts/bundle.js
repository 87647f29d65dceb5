import { readdirSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

/** Two folders below the package's root, like src/assets/package-files.ts, which finds that root. */
const FOLDER = 'dist/bundle';

/** The CommonJS packages that a start loads. */
const COMMON_JS = /^(commander|cross-spawn|express|fastest-levenshtein|ipaddr\.js|semver)(\/|$)/;

/**
 * Loads those with `require`. To `import` even one, Node compiles a WebAssembly lexer that finds its exports, which
 * costs about 100 ms of CPU and 8 MB.
 */
const requireCommonJs = {
  name: 'require-commonjs',
  setup(build) {
    const namespace = 'required';
    build.onResolve({ filter: COMMON_JS }, ({ path, kind }) =>
      kind === 'import-statement' ? { path, namespace } : { external: true },
    );
    build.onLoad({ filter: /./, namespace }, ({ path }) => ({ contents: `module.exports = require('${path}');` }));
  },
};

/**
 * Joins our own modules, because Node starts much faster from a few files than from hundreds. Packages stay outside,
 * so that users' audits see them and patches reach them. Each `import()` becomes a file that is loaded on demand.
 */
export async function buildBundle() {
  const { metafile } = await build({
    entryPoints: { cli: 'src/cli/main.ts', index: 'src/index.ts' },
    outdir: FOLDER,
    bundle: true,
    packages: 'external',
    plugins: [requireCommonJs],
    banner: {
      js: "import { createRequire as requireAt } from 'node:module'; const require = requireAt(import.meta.url);",
    },
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    // Names are kept, for stack traces.
    minifySyntax: true,
    minifyWhitespace: true,
    lineLimit: 200,
    metafile: true,
    logLevel: 'warning',
  });
  // The folder is not emptied beforehand, because an emulator may be running from it.
  for (const name of readdirSync(FOLDER)) if (!metafile.outputs[`${FOLDER}/${name}`]) rmSync(`${FOLDER}/${name}`);
}
