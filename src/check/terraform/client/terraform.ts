import { cpSync, existsSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { LOCK_FILE } from '../../../clients/terraform-files.js';
import { findProgram } from '../../../clients/find-program.js';
import { OWN_DATA_DIR, usersDataDir } from '../../../clients/terraform-backend.js';
import { applyVariables, unsetting } from '../../../clients/variables.js';
import type { JsonObject } from '../../../core/formats/json.js';
import { readIfPresent } from '../../../system/files.js';
import { CannotCheck, type Run } from '../../driver.js';
import { runToEnd } from '../../programs.js';
import { providerNamed } from '../configuration/providers.js';
import { isSafeProvider } from '../copy/roles.js';
import { argumentsFor, flagsIn } from './arguments.js';

export interface Diagnostic {
  summary: string;
  detail?: string;
  address?: string;
  range?: { filename: string; start: { line: number; column: number } };
}

/** A line of `-json` output. */
interface Message {
  diagnostic?: Diagnostic & { severity: string };
  change?: { action: string };
}

export interface Outcome {
  /** Empty if it succeeded. */
  errors: Diagnostic[];
  /** Whether a plan updates, replaces or deletes anything. */
  changesExisting: boolean;
}

/** What a plan does to one instance. */
export interface Change {
  address: string;
  actions: string[];
  before: JsonObject | null;
  after: JsonObject | null;
  replace_paths?: (string | number)[][];
}

export interface Program {
  path: string;
  isOpenTofu: boolean;
}

const MANIFEST = 'modules.json';
const PLAN_FILE = '.terraform/aks-emulator.tfplan';

/** Terraform, unless the folder was made for OpenTofu or only that is installed. */
export function programFor(folder: string): Program {
  const isForOpenTofu =
    readdirSync(folder).some((name) => /\.tofu(\.json)?$/.test(name)) ||
    readIfPresent(join(folder, LOCK_FILE))?.includes('opentofu.org');
  for (const name of isForOpenTofu ? ['tofu', 'terraform'] : ['terraform', 'tofu']) {
    const path = findProgram(name, process.env);
    if (path) return { path, isOpenTofu: name === 'tofu' };
  }
  throw new CannotCheck('Neither terraform nor tofu is on the PATH.');
}

/** Without what could name the user's own state, data folder or log. */
const isolated = (env: NodeJS.ProcessEnv, workspace: string) =>
  applyVariables(env, {
    ...unsetting(Object.keys(env).filter((name) => /^TF_(CLI_ARGS|DATA_DIR|LOG|REATTACH|ENCRYPTION)/.test(name))),
    ...{ TF_WORKSPACE: workspace, TF_IN_AUTOMATION: '1', CHECKPOINT_DISABLE: '1' },
  });

/** The emulator's proxy passes nothing on for a client that lacks its password. */
function confined({ emulator }: Run, workspace: string) {
  const proxy = `http://${new URL(emulator.url).host}`;
  const proxies = ['https_proxy', 'http_proxy'].flatMap((name) => [name, name.toUpperCase()]);
  return applyVariables(isolated(emulator.env, workspace), {
    ...Object.fromEntries(proxies.map((name) => [name, proxy])),
    ...{ no_proxy: 'localhost', NO_PROXY: 'localhost', ARM_USE_CLI: 'false' },
  });
}

export const squeezed = (text: string): string => text.replace(/\s+/g, ' ').trim();

function outcomeOf({ succeeded, stdout, stderr }: Awaited<ReturnType<typeof runToEnd>>): Outcome {
  const lines = stdout.split('\n').filter((line) => /^\{.*\}\s*$/s.test(line));
  const messages = lines.map((line) => JSON.parse(line) as Message);
  const errors: Diagnostic[] = messages.flatMap(({ diagnostic }) =>
    diagnostic?.severity === 'error' ? [diagnostic] : [],
  );
  if (!succeeded && errors.length === 0)
    errors.push({ summary: squeezed(stderr) || 'Terraform failed and said nothing.' });
  const changesExisting = messages.some(({ change }) => /^(update|replace|delete)$/.test(change?.action ?? ''));
  return { errors, changesExisting };
}

/** Neither the folder nor its manifest may stay a link, because `get` writes to both. */
export function copyModules(from: string, to: string): void {
  const manifest = readIfPresent(join(from, MANIFEST));
  if (manifest === undefined) return;
  cpSync(realpathSync(from), to, { recursive: true });
  rmSync(join(to, MANIFEST));
  writeFileSync(join(to, MANIFEST), manifest);
}

/** The real client, in the copy of `original`. `dataDirs` are the user's own, from which nothing but downloads is read. */
export function terraformIn(copy: string, original: string, { path: program }: Program, run: Run) {
  const dataDir = resolve(original, usersDataDir(process.env));
  const dataDirs = [dataDir, join(dataDir, OWN_DATA_DIR)];
  const workspace = process.env.TF_WORKSPACE || readIfPresent(join(dataDir, 'environment'))?.trim() || 'default';
  const { signal } = run.options;
  const online = (...args: string[]) =>
    runToEnd(program, args, { cwd: copy, env: isolated(process.env, 'default'), signal });
  const offline = (...args: string[]) => runToEnd(program, args, { cwd: copy, env: confined(run, workspace), signal });
  const failure = (step: string, stderr: string) =>
    new CannotCheck(`${step} failed. ${squeezed(stderr.slice(Math.max(0, stderr.indexOf('Error: '))))}`);

  return {
    stateFile: join(copy, workspace === 'default' ? '' : join('terraform.tfstate.d', workspace), 'terraform.tfstate'),

    /** Downloads the modules that the user's folder lacks. Returns the folders of all, by the names of their calls. */
    async getModules(): Promise<Map<string, string>> {
      const modules = join(copy, '.terraform', 'modules');
      const manifest = join(modules, MANIFEST);
      copyModules(join(dataDir, 'modules'), modules);
      const { succeeded, stderr } = await online('get', '-no-color');
      if (!succeeded) throw failure('Downloading the modules', stderr);
      const { Modules } = JSON.parse(readFileSync(manifest, 'utf8')) as { Modules: { Key: string; Dir: string }[] };
      // It would make the next `init` delete these folders, whose modules the copy calls as local ones.
      rmSync(manifest);
      return new Map(Modules.map(({ Key, Dir }) => [Key, resolve(copy, Dir)]));
    },

    async init(): Promise<void> {
      const given = argumentsFor('init');
      const asFlags = (folders: string[]) => folders.map((folder) => `-plugin-dir=${folder}`);
      const named = flagsIn(given, ['plugin-dir']).map(({ value }) =>
        existsSync(resolve(original, value)) ? resolve(original, value) : resolve(value),
      );
      const upgrade = given.filter((word) => /^--?upgrade(=true)?$/.test(word));
      const installed = dataDirs.map((folder) => join(folder, 'providers')).filter((folder) => existsSync(folder));
      const init = (folders: string[]) =>
        online('init', '-backend=false', '-input=false', '-no-color', ...upgrade, ...asFlags(folders));
      // The providers that the user's folder has need no network.
      const isInstalled =
        named.length + upgrade.length === 0 && installed.length > 0 && (await init(installed)).succeeded;
      const { succeeded, stderr } = isInstalled ? { succeeded: true, stderr: '' } : await init(named);
      if (!succeeded) throw failure('init', stderr);

      const locked = [...(readIfPresent(join(copy, LOCK_FILE)) ?? '').matchAll(/^provider "(.*)"/gm)];
      const other = locked.map(([, source = '']) => providerNamed(source)).find((each) => !isSafeProvider(each));
      if (other) throw new CannotCheck(`The copy still needs the provider ${other}, so nothing was run.`);
    },

    plan: async (variables: string[]) =>
      outcomeOf(await offline('plan', '-json', '-input=false', '-parallelism=30', `-out=${PLAN_FILE}`, ...variables)),

    apply: async () => outcomeOf(await offline('apply', '-json', '-input=false', '-parallelism=30', PLAN_FILE)),

    /** What the last plan does to the resources that exist. */
    async changes(): Promise<Change[]> {
      const { succeeded, stdout, stderr } = await offline('show', '-json', '-no-color', PLAN_FILE);
      if (!succeeded) throw failure('Reading the plan', stderr);
      type Plan = { resource_changes?: { address: string; change: Omit<Change, 'address'> }[] };
      const { resource_changes: changes = [] } = JSON.parse(stdout) as Plan;
      return changes.map(({ address, change }) => ({ address, ...change })).filter(({ before }) => before);
    },
  };
}
