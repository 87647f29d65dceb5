import { existsSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LOCK_FILE } from '../../clients/terraform-files.js';
import { once } from '../../core/formats/memo.js';
import { CannotCheck, type Revision, type Run } from '../driver.js';
import { readText } from '../read-text.js';
import { copyVariables } from './client/arguments.js';
import { programFor, terraformIn } from './client/terraform.js';
import { readFiles } from './configuration/files.js';
import { readModules } from './configuration/modules.js';
import { makeFolder, writeFiles } from './copy/folder.js';
import { sensitiveValuesOf } from './sensitive.js';

/** Reads the configuration, and makes the folder in which its copy will run. Undefined if a base revision has none. */
export async function openProject(path: string, revision: Revision, run: Run) {
  const folder = revision.pathOf(path);
  const program = programFor(path);
  const read = (each: string) => readFiles(each, program.isOpenTofu, revision.nameOf);
  const rootFiles = read(folder);
  if (rootFiles.length === 0) {
    if (revision.isBase) return undefined;
    const hint = existsSync(join(path, 'terragrunt.hcl'))
      ? 'Terragrunt is not supported.'
      : 'For a template, give its file.';
    throw new CannotCheck(`There is no Terraform file in ${revision.nameOf(path) || 'this folder'}. ${hint}`);
  }
  const copy = makeFolder(folder, mkdtempSync(join(run.workFolder, 'copy-')));
  const terraform = terraformIn(copy, path, program, run);
  const downloads = once(() => {
    run.progress('Getting the modules');
    // `get` runs nothing, so it may see the files as they are. It finds local modules through the links.
    writeFiles(
      copy,
      rootFiles.map(({ name, text }) => ({ path: name, text })),
    );
    return terraform.getModules();
  });
  const root = await readModules(folder, { read, download: async (key) => (await downloads()).get(key) });
  const lock = join(folder, LOCK_FILE);
  if (existsSync(lock)) writeFileSync(join(copy, LOCK_FILE), readText(lock, LOCK_FILE));
  // The change may add a variable, and Terraform refuses a -var that is not declared.
  const isPassed = (name: string) => !revision.isBase || root.items.has(`var.${name}`);
  const variables = copyVariables(run.options.variables ?? [], { root: path, copy, isPassed }, revision);
  run.inspection.secrets.push(...sensitiveValuesOf(root, variables, process.env));
  return { root, copy, terraform, variables };
}

export type Project = NonNullable<Awaited<ReturnType<typeof openProject>>>;
