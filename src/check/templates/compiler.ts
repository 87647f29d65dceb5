import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { findProgram } from '../../clients/find-program.js';
import { asText, isObject, type Json, type JsonObject } from '../../core/formats/json.js';
import { readBodyIfJson } from '../../core/templates/index.js';
import { errorMessage } from '../../system/errors.js';
import { CannotCheck, type Revision, type Run } from '../driver.js';
import { runToEnd } from '../programs.js';
import { placeAtLine, readSourceFile } from './source/source.js';

const DIAGNOSTIC = /^(?<path>.+?)\((?<line>\d+),(?<column>\d+)[\d,]*\) : Error (?<code>[\w-]+): (?<text>.*)/gm;
/** These only say that another file has errors. */
const ABOUT_ANOTHER_FILE = ['BCP104', 'BCP261'];

function findBicep(): string {
  const azFolder = process.env.AZURE_CONFIG_DIR ?? join(homedir(), '.azure');
  const keptByAz = join(azFolder, 'bin', process.platform === 'win32' ? 'bicep.exe' : 'bicep');
  const found = findProgram('bicep', process.env) ?? (existsSync(keptByAz) ? keptByAz : undefined);
  if (found) return found;
  throw new CannotCheck(
    'The Bicep CLI is not on the PATH, and az has no copy of it. Run `az bicep install`, or see https://aka.ms/bicep-install.',
  );
}

function compileError(stderr: string, name: string, revision: Revision): CannotCheck {
  const errors = [...stderr.matchAll(DIAGNOSTIC)].map(({ groups }) => ({ ...groups }));
  const first = errors.find(({ code = '' }) => !ABOUT_ANOTHER_FILE.includes(code)) ?? errors[0];
  if (!first) return new CannotCheck(`Bicep cannot compile ${name}. ${stderr.trim()}`);
  const { path = '', line, column, code = '', text = '' } = first;
  const others = errors.length > 1 ? ` \`bicep lint\` shows all ${errors.length} errors.` : '';
  const place = existsSync(path)
    ? placeAtLine(readSourceFile(path, revision), Number(line), Number(column))
    : undefined;
  return new CannotCheck(`Bicep cannot compile this: (${code}) ${text.trim()}${others}`, place);
}

function objectIn(printed: Json | undefined): JsonObject | undefined {
  const value = readBodyIfJson(asText(printed));
  return isObject(value) ? value : undefined;
}

async function bicep(command: string, path: string, revision: Revision, run: Run, env = process.env) {
  // Bicep would read a file in an unknown encoding as UTF-8, and report something else.
  const { name } = readSourceFile(path, revision);
  const program = findBicep();
  run.progress(`Compiling ${name}`);
  const { signal } = run.options;
  const options = { cwd: run.workFolder, env, signal };
  const { succeeded, stdout, stderr } = await runToEnd(program, [command, path, '--stdout'], options).catch(
    (error: unknown) => {
      signal?.throwIfAborted();
      throw new CannotCheck(`${program} cannot be run: ${errorMessage(error)}.`);
    },
  );
  const printed = succeeded ? objectIn(stdout) : undefined;
  if (!printed) throw compileError(stderr, name, revision);
  return printed;
}

export const compileTemplate = (path: string, revision: Revision, run: Run): Promise<JsonObject> =>
  bicep('build', path, revision, run);

/** `overrides` replace the file's values before Bicep works out the others from them, as they do with az. */
export async function compileParameters(path: string, revision: Revision, run: Run, overrides: JsonObject = {}) {
  const env = { ...process.env, BICEP_PARAMETERS_OVERRIDES: JSON.stringify(overrides) };
  const { parametersJson, templateJson } = await bicep('build-params', path, revision, run, env);
  return { parameters: objectIn(parametersJson) ?? {}, template: objectIn(templateJson) };
}
