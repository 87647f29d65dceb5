import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { figure, interleaved, row } from './report.js';
import { aCluster, CLI, CLIENTS, clusterUrl, ENV, launchEmulator } from './servers.js';

const timedRun =
  (name, args, variables = {}) =>
  async () => {
    const startedAt = performance.now();
    await promisify(execFile)(process.execPath, args, { env: { ...ENV, ...variables } });
    return { [name]: performance.now() - startedAt };
  };

export async function exec() {
  const command = ['--version'];
  const wrapped = timedRun('wrapped', [CLI, 'exec', '--quiet', '--', process.execPath, ...command]);
  // The first run asks az for its version, which is then kept.
  await wrapped();
  const times = await interleaved(11, [wrapped, timedRun('plain', command)]);
  row('What `exec` adds to its command', figure(times.wrapped - times.plain, 'ms'), '');
}

const CHECK_TARGET_SECONDS = 10;

export async function check() {
  const example = (path) => [CLI, 'check', fileURLToPath(new URL(`../../examples/${path}`, import.meta.url))];
  const { stack, template } = await interleaved(5, [
    timedRun('stack', example('production'), { TF_CLI_ARGS_init: `-plugin-dir=${join(CLIENTS, 'plugins')}` }),
    timedRun('template', example('templates/cluster.json')),
  ]);
  const isMet = stack <= 1000 * CHECK_TARGET_SECONDS;
  row('`check` of `examples/production`', figure(stack / 1000, 's'), '', `≤ ${CHECK_TARGET_SECONDS} s`, isMet);
  row('`check` of `examples/templates/cluster.json`', figure(template / 1000, 's'), '');
}

const firstRequest = (mode, variables) => async () => {
  const server = await launchEmulator(['--memory', '--kubernetes', mode], variables);
  await server.putGroup();
  await server.send('PUT', clusterUrl('c'), aCluster());
  const { text } = await server.send('POST', clusterUrl('c').replace('?', '/listClusterAdminCredential?'));
  const kubeconfig = Buffer.from(JSON.parse(text).kubeconfigs[0].value, 'base64').toString();
  const [path, token] = [/\/k8s\/[^\s"]+/.exec(kubeconfig)[0], /token: "([^"]+)/.exec(kubeconfig)[1]];
  const startedAt = performance.now();
  await server.send('GET', `${path}/api/v1/nodes`, undefined, token);
  const milliseconds = performance.now() - startedAt;
  await server.stop();
  return { [mode]: milliseconds };
};

export async function kubernetes() {
  const { nodes } = await interleaved(5, [firstRequest('nodes')]);
  row("A cluster's first Kubernetes request", figure(nodes, 'ms'), '');
  const assets = ENV.KUBEBUILDER_ASSETS ?? join(CLIENTS, 'bin');
  if (!existsSync(assets)) throw new Error(`The benchmark needs Kubernetes' programs in ${assets}.`);
  const { real } = await interleaved(5, [firstRequest('real', { KUBEBUILDER_ASSETS: assets })]);
  row('The same with `--kubernetes real`', figure(real / 1000, 's'), '');
}
