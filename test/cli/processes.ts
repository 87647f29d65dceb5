import { once } from 'node:events';
import { resolve } from 'node:path';
import spawn from 'cross-spawn';
import { onTestFinished } from 'vitest';

export const CLI = resolve('dist/bundle/cli.js');

export interface RunOptions {
  /** Default: this process's. */
  env?: NodeJS.ProcessEnv;
  cwd?: string;
}

/** Starts a program that is stopped, if it still runs, when the current test ends. */
export function launch(program: string, args: string[], options: RunOptions = {}) {
  const child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  const output = { stdout: '', stderr: '' };
  child.stdout!.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr!.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  const ended = once(child, 'close').then(([status]) => ({ status: status as number | null, ...output }));
  onTestFinished(async () => {
    child.kill();
    await ended;
  });

  /** The first match on stdout, as soon as there is one. */
  async function prints(pattern: RegExp): Promise<RegExpExecArray> {
    for (let hasEnded = false; ;) {
      const match = pattern.exec(output.stdout);
      if (match) return match;
      if (hasEnded) throw new Error(`${program} ended without printing ${pattern}:\n${output.stdout}${output.stderr}`);
      hasEnded = await Promise.race([once(child.stdout!, 'data').then(() => false), ended.then(() => true)]);
    }
  }
  return { child, ended, prints };
}

export const run = (program: string, args: string[], options?: RunOptions) => launch(program, args, options).ended;

/** The built command line. */
export const launchCli = (args: string[], options?: RunOptions) => launch(process.execPath, [CLI, ...args], options);

export const runCli = (args: string[], options?: RunOptions) => launchCli(args, options).ended;

/** `aks-emulator start` on a free port, ready for requests. */
export async function startCli(args: string[], options?: RunOptions) {
  const running = launchCli(['start', '--port', '0', ...args], options);
  const [, port = ''] = await running.prints(/listening on https:\/\/localhost:(\d+)\n/);
  const send = (method: string, path: string, body?: object) =>
    fetch(`http://localhost:${port}${path}`, {
      method,
      headers: { authorization: 'Bearer test', 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
    });
  return { ...running, port, send };
}

/** An environment in which no installed client is found, plus the given variables. */
export const bareEnv = (variables: NodeJS.ProcessEnv = {}) => ({
  env: { AKS_EMULATOR_HOME: process.env.AKS_EMULATOR_HOME, PATH: resolve('test/cli'), ...variables },
});
