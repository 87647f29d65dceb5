import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { parseArgsStringToArgv } from 'string-argv';
import { CannotCheck, type Revision } from '../../driver.js';
import { readText } from '../../read-text.js';
import { AUTO_VARIABLES } from '../copy/folder.js';

/** The quotes in `-var="a=b c"` are left in by the splitter, and a shell would take them out. */
const unquoted = (word: string) => word.replace(/^(-[\w-]+=)(["'])(.*)\2$/s, '$1$3');

/** The arguments that variables such as TF_CLI_ARGS_init add to commands. */
export const argumentsFor = (...commands: string[]): string[] =>
  ['TF_CLI_ARGS', ...commands.map((command) => `TF_CLI_ARGS_${command}`)]
    .flatMap((name) => parseArgsStringToArgv(process.env[name] ?? ''))
    .map(unquoted);

/** The values of some flags, in their order. Any other flag could reach the user's state, or leave a cluster out. */
export function flagsIn(words: readonly string[], names: string[]): { name: string; value: string }[] {
  return words.flatMap((word, at) => {
    const [, name = '', value = words[at + 1] ?? ''] = /^--?([\w-]+)(?:=(.*))?$/s.exec(word) ?? [];
    return names.includes(name) ? [{ name, value }] : [];
  });
}

export interface Variables {
  /** For a plan. */
  args: string[];
  /** By their names in the copy. */
  files: Map<string, { shownAs: string; text: string }>;
}

/** Writes the files of variables into the copy as UTF-8, which alone Terraform reads. */
export function copyVariables(
  given: readonly string[],
  { root, copy, isPassed }: { root: string; copy: string; isPassed: (variable: string) => boolean },
  { pathOf, nameOf }: Revision,
): Variables {
  const files: Variables['files'] = new Map();
  function copyFile(file: string, name: string): string {
    const text = readText(file, nameOf(file));
    writeFileSync(join(copy, name), text, { flag: 'wx' });
    files.set(name, { shownAs: nameOf(file), text });
    return name;
  }
  for (const name of readdirSync(pathOf(root)).filter((each) => AUTO_VARIABLES.test(each)))
    copyFile(join(pathOf(root), name), name);

  const flags = flagsIn([...argumentsFor('plan', 'apply'), ...given], ['var', 'var-file']);
  const args = flags.flatMap(({ name, value }, at) => {
    if (name === 'var') return isPassed(value.replace(/=.*/s, '')) ? `-var=${value}` : [];
    // Terraform's -chdir reads it from the folder, and a shell completes it from the current one.
    const path = [resolve(root, value), resolve(value)].find((each) => existsSync(each));
    if (!path) throw new CannotCheck(`There is no file of variables ${value}.`);
    const file = existsSync(pathOf(path)) ? pathOf(path) : path;
    return `-var-file=${copyFile(file, `.aks-emulator-${at}-${basename(path).replace(/\.auto\./, '.')}`)}`;
  });
  return { args, files };
}
