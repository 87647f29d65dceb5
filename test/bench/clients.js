import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import which from 'which';
import { figure, interleaved, row } from './report.js';
import { CLI, ENV, FOLDER, launchEmulator } from './servers.js';

/** Where .ci/run installs the azurerm provider. */
const PLUGINS = join(process.env.TEST_CLIENTS_DIR ?? join(homedir(), '.cache', 'aks-emulator-clients'), 'plugins');

export async function clients() {
  if (!['az', 'terraform'].every((name) => which.sync(name, { nothrow: true })) || !existsSync(PLUGINS)) {
    throw new Error(`The clients' benchmark needs az and terraform on the PATH, and azurerm in ${PLUGINS}.`);
  }
  const server = await launchEmulator();
  const printed = execFileSync(process.execPath, [CLI, 'env', '--shell', 'json', '--port', server.port], { env: ENV });
  const variables = Object.entries({ ...ENV, ...JSON.parse(printed), CHECKPOINT_DISABLE: '1' });
  const env = Object.fromEntries(variables.filter(([, value]) => value !== null));
  const cwd = join(FOLDER, 'terraform');
  cpSync(new URL('../../examples/terraform/main.tf', import.meta.url), join(cwd, 'main.tf'));

  function secondsOf(program, ...args) {
    const startedAt = performance.now();
    execFileSync(program, args, { env, cwd, stdio: 'pipe' });
    return (performance.now() - startedAt) / 1000;
  }

  secondsOf('terraform', 'init', `-plugin-dir=${PLUGINS}`);
  const { az, terraform } = await interleaved(5, [
    async () => {
      await server.send('POST', '/_emulator/reset');
      await server.putGroup();
      return { az: secondsOf('az', 'aks', 'create', '-g', 'bench', '-n', 'c', '--no-ssh-key') };
    },
    () => {
      rmSync(join(cwd, 'terraform.tfstate.d/aks-emulator/terraform.tfstate'), { force: true });
      return { terraform: secondsOf('terraform', 'apply', '-auto-approve') };
    },
  ]);
  await server.stop();
  row('`az aks create`, beside real AKS', figure(az, 's'), '240 s');
  row('`terraform apply` of `examples/terraform`, beside real AKS', figure(terraform, 's'), '480 s');
}
