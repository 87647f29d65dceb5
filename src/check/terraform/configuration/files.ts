import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { CONFIGURATION_FILE, OVERRIDE_FILE } from '../../../clients/terraform-files.js';
import { CannotCheck } from '../../driver.js';
import { placeAt } from '../../places.js';
import { readText } from '../../read-text.js';
import { json } from '../syntax/json.js';
import { SyntaxProblem, type Member, type Syntax } from '../syntax/model.js';
import { native } from '../syntax/native.js';

export interface SourceFile {
  /** In its folder. */
  name: string;
  /** In a report. */
  shownAs: string;
  text: string;
  syntax: Syntax;
  blocks: Member[];
}

export function parseFile(name: string, shownAs: string, text: string): SourceFile {
  const syntax = name.endsWith('.json') ? json : native;
  try {
    return { name, shownAs, text, syntax, blocks: syntax.parse(text) };
  } catch (error) {
    if (!(error instanceof SyntaxProblem)) throw error;
    throw new CannotCheck(`${shownAs} has a syntax error. ${error.message}`, placeAt(shownAs, text, error.offset));
  }
}

/** A module's files in the order in which they apply. OpenTofu reads `x.tofu` in place of `x.tf`, and Terraform never. */
export function readFiles(folder: string, isOpenTofu: boolean, nameOf: (file: string) => string): SourceFile[] {
  const all = readdirSync(folder).filter((name) => CONFIGURATION_FILE.test(name));
  const isRead = (name: string) =>
    /\.tofu(\.json)?$/.test(name)
      ? isOpenTofu
      : !(isOpenTofu && all.includes(name.replace(/\.tf(\.json)?$/, '.tofu$1')));
  return all
    .filter((name) => isRead(name) && !statSync(join(folder, name), { throwIfNoEntry: false })?.isDirectory())
    .sort((a, b) => Number(OVERRIDE_FILE.test(a)) - Number(OVERRIDE_FILE.test(b)) || (a < b ? -1 : 1))
    .map((name) => {
      const [file, shownAs] = [join(folder, name), nameOf(join(folder, name))];
      return parseFile(name, shownAs, readText(file, shownAs));
    });
}
