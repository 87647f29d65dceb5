import { existsSync, mkdirSync, realpathSync, rmdirSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findProgram } from '../clients/find-program.js';
import { pathInside, relativePath } from '../system/relative-paths.js';
import { CannotCheck, type Revision, type Run } from './driver.js';
import { runToEnd } from './programs.js';

const nameOf = (file: string) => relativePath(realpathSync('.'), file);

export const WORKING_TREE: Revision = { isBase: false, pathOf: (path) => path, nameOf };

const SUBMODULE_MODE = '160000';

function relocated(path: string, from: string, to: string): string {
  const inside = pathInside(from, path);
  return inside === undefined ? path : join(to, inside);
}

/** Writes the files of a git revision into the work folder. The repository's own index and work tree are only read. */
export async function checkOut(ref: string, path: string, { workFolder, options }: Run): Promise<Revision> {
  if (!findProgram('git', process.env)) throw new CannotCheck('--base needs git, which is not on the PATH.');
  async function git(cwd: string, args: string[], failure: string, variables = {}) {
    const { succeeded, stdout, stderr } = await runToEnd('git', args, { cwd, variables, signal: options.signal });
    if (!succeeded) throw new CannotCheck(`${failure} ${stderr.trim()}`.trim());
    return stdout.trim();
  }
  const folder = statSync(path).isDirectory() ? path : dirname(path);
  const top = realpathSync(await git(folder, ['rev-parse', '--show-toplevel'], '--base needs a git repository.'));
  const unknown = `The repository has no revision ${JSON.stringify(ref)}. A shallow clone must fetch it first.`;
  const tree = await git(top, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{tree}`], unknown);

  const copy = join(workFolder, 'base');
  const ownIndex = { GIT_INDEX_FILE: join(workFolder, 'base-index') };
  const failed = `The revision ${ref} cannot be read.`;
  await git(top, ['read-tree', tree], failed, ownIndex);
  await git(top, ['checkout-index', '--all', '--ignore-skip-worktree-bits', `--prefix=${copy}/`], failed, ownIndex);

  // What git ignores, such as variables and installed providers, is the same for both revisions. So are submodules.
  const listed = async (args: string[], variables = {}) => (await git(top, args, failed, variables)).split('\0');
  const ignored = await listed(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
  const submodules = (await listed(['ls-files', '-z', '--stage'], ownIndex))
    .filter((entry) => entry.startsWith(SUBMODULE_MODE))
    .map((entry) => entry.slice(entry.indexOf('\t') + 1));
  for (const name of submodules) rmdirSync(join(copy, name));
  for (const name of [...ignored, ...submodules].map((each) => each.replace(/\/$/, ''))) {
    if (name === '' || existsSync(join(copy, name))) continue;
    mkdirSync(dirname(join(copy, name)), { recursive: true });
    symlinkSync(join(top, name), join(copy, name), 'junction');
  }
  return {
    isBase: true,
    pathOf: (each) => relocated(each, top, copy),
    nameOf: (file) => nameOf(relocated(file, copy, top)),
  };
}
