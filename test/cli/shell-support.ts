import fc from 'fast-check';

const TROUBLE = [
  ...` \t\n\r'"‘’‚‛“”„\\$\`!#%&;|<>(){}[]*?~=:,-aé日😀\u0001\u001b\u0085\u2028`,
  ...['\r\n', '$(echo x)', '$HOME', '$env:PATH', "'@", '<<', 'EOF', '\nEOF\n', '\nEOF_\n', '\nINJECTED=1\n'],
];

/** The same values on every run: each troublesome piece alone, mixtures of them, and any text. */
export const ODD_VARIABLES = Object.fromEntries(
  [
    ...TROUBLE,
    ...fc.sample(fc.string({ unit: fc.constantFrom(...TROUBLE), minLength: 2 }), { seed: 1, numRuns: 400 }),
    ...fc.sample(fc.string({ unit: 'grapheme', minLength: 1 }), { seed: 1, numRuns: 100 }),
  ].map((value, index) => [`ODD_${index}`, value]),
);

/** Reads `$GITHUB_ENV` by the format that GitHub documents. Its runner is not at hand. */
export function readGithubEnv(text: string): Record<string, string> {
  const variables: Record<string, string> = {};
  const lines = text.split('\n');
  while (lines.length > 0) {
    const line = lines.shift()!;
    if (line === '') continue;
    const [, name, operator, rest] = /^(\w+)(=|<<)(.*)$/s.exec(line)!;
    if (operator === '<<' && !lines.includes(rest!)) throw new Error(`${name} has no end.`);
    variables[name!] =
      operator === '='
        ? rest!
        : lines
            .splice(0, lines.indexOf(rest!) + 1)
            .slice(0, -1)
            .join('\n');
  }
  return variables;
}
