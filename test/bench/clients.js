import { execFile } from 'node:child_process';
import { cpSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import which from 'which';
import { startRecorder } from './recorder.js';
import { figure, interleaved, row } from './report.js';
import { CLI, CLIENTS, ENV, FOLDER, launchEmulator, launchMetered, launchPlayback } from './servers.js';

const PLUGINS = join(CLIENTS, 'plugins');
const STACK = join(FOLDER, 'terraform');
const TARGET_PERCENT = 3;

const run = (env, program, ...args) => promisify(execFile)(program, args, { env, cwd: STACK });

async function environmentFor({ port }) {
  const { stdout } = await run(ENV, process.execPath, CLI, 'env', '--shell', 'json', '--port', `${port}`);
  const variables = Object.entries({ ...ENV, CHECKPOINT_DISABLE: '1', ...JSON.parse(stdout) });
  return Object.fromEntries(variables.filter(([, value]) => value !== null));
}

/** Runs both clients against an empty server, and gives each one's wait and the server's work, in milliseconds. */
async function runClients(server, env) {
  async function timed(program, ...args) {
    const [before, startedAt] = [await server.processorTime?.(), performance.now()];
    await run(env, program, ...args);
    return { wait: performance.now() - startedAt, work: (await server.processorTime?.()) - before };
  }
  await run(env, 'az', 'group', 'create', '-n', 'bench', '-l', 'eastus');
  rmSync(join(STACK, 'terraform.tfstate.d/aks-emulator/terraform.tfstate'), { force: true });
  const az = await timed('az', 'aks', 'create', '-g', 'bench', '-n', 'c', '--no-ssh-key');
  const terraform = await timed('terraform', 'apply', '-auto-approve');
  return { az, terraform, both: { wait: az.wait + terraform.wait, work: az.work + terraform.work } };
}

async function launchYardstick() {
  const emulator = await launchEmulator();
  const recorder = await startRecorder(emulator);
  const env = await environmentFor(recorder);
  await run(env, 'terraform', 'init', `-plugin-dir=${PLUGINS}`);
  await runClients(recorder, env);
  await emulator.stop();
  return launchPlayback(recorder.port, await recorder.stop());
}

export async function clients() {
  if (!['az', 'terraform'].every((name) => which.sync(name, { nothrow: true })) || !existsSync(PLUGINS)) {
    throw new Error(`The clients' benchmark needs az and terraform on the PATH, and azurerm in ${PLUGINS}.`);
  }
  cpSync(new URL('../../examples/terraform/main.tf', import.meta.url), join(STACK, 'main.tf'));
  const servers = { bare: await launchYardstick(), ours: await launchMetered() };
  const measurements = Object.entries(servers).map(([name, server]) => {
    const env = environmentFor(server);
    return async () => {
      if (name === 'ours') await server.send('POST', '/_emulator/reset');
      const times = Object.entries(await runClients(server, await env));
      return Object.fromEntries(
        times.flatMap(([client, { wait, work }]) => [
          [`${name} ${client} wait`, wait],
          [`${name} ${client} work`, work],
        ]),
      );
    };
  });
  const first = await interleaved(1, measurements);
  const later = await interleaved(9, measurements);
  for (const server of Object.values(servers)) await server.stop();

  const percent = (times, of) => (100 * times[`${of} work`]) / times[`${of} wait`];
  const shares = (times, client) =>
    ['ours', 'bare'].map((name) => {
      const of = `${name} ${client}`;
      return `${figure(percent(times, of), '%')} (${figure(times[`${of} work`], 'ms')})`;
    });
  const SHARE = "The server's processor time as a share of that wait, beside a bare server's";
  row('`az aks create`, beside real AKS', figure(later['ours az wait'] / 1000, 's'), '240 s');
  row(SHARE, ...shares(later, 'az'));
  row(
    '`terraform apply` of `examples/terraform`, beside real AKS',
    figure(later['ours terraform wait'] / 1000, 's'),
    '480 s',
  );
  row(SHARE, ...shares(later, 'terraform'));
  const isMet = percent(later, 'ours both') <= TARGET_PERCENT;
  row('The share of both together', ...shares(later, 'both'), `≤ ${TARGET_PERCENT} %`, isMet);
  row('The same in the first run after a start', ...shares(first, 'both'));
}
