import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { Agent, request } from 'node:https';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

export const CLI = fileURLToPath(new URL('../../dist/bundle/cli.js', import.meta.url));
/** Where .ci/run installs the real clients. */
export const CLIENTS = process.env.TEST_CLIENTS_DIR ?? join(homedir(), '.cache', 'aks-emulator-clients');
export const FOLDER = mkdtempSync(join(tmpdir(), 'aks-emulator-bench-'));
// The user's own settings would change what is measured: NODE_EXTRA_CA_CERTS slows every start, and flatters ratios.
const inherited = Object.entries(process.env).filter(([name]) => !/^(AKS_EMULATOR|NODE)_/.test(name));
export const ENV = { ...Object.fromEntries(inherited), AKS_EMULATOR_HOME: join(FOLDER, 'home') };

const QUERY = '?api-version=2025-10-01';
const GROUP = '/subscriptions/22222222-2222-4222-8222-222222222222/resourceGroups/bench';
export const clusterUrl = (name) => `${GROUP}/providers/Microsoft.ContainerService/managedClusters/${name}${QUERY}`;

export const aCluster = (revision = 0) => ({
  location: 'eastus',
  tags: { revision: `${revision}` },
  identity: { type: 'SystemAssigned' },
  properties: {
    dnsPrefix: 'bench',
    agentPoolProfiles: [{ name: 'system', mode: 'System', count: 3, vmSize: 'Standard_D4s_v3' }],
  },
});

const running = new Set();
process.on('exit', () => {
  for (const child of running) child.kill('SIGKILL');
  rmSync(FOLDER, { recursive: true, force: true, maxRetries: 3 });
});
process.on('SIGINT', () => process.exit(130));

const certificate = (name) => readFileSync(join(ENV.AKS_EMULATOR_HOME, 'certificates/localhost', name), 'utf8');

export const serverCertificate = () => ({ cert: certificate('server.pem'), key: certificate('server-key.pem') });

const METER = ['--import', new URL('meter.js', import.meta.url).href];

async function launch(args, { variables, isMetered } = {}) {
  const spawnedAt = performance.now();
  const child = spawn(process.execPath, isMetered ? [...METER, ...args] : args, {
    env: { ...ENV, ...variables },
    stdio: ['ignore', 'pipe', 'inherit', isMetered ? 'ipc' : 'ignore'],
  });
  running.add(child);
  const port = await new Promise((resolve, reject) => {
    child.stdout.once('data', (line) => resolve(/localhost:(\d+)/.exec(line)[1]));
    child.once('exit', () => reject(new Error(`${args.join(' ')} did not start`)));
  });
  const agent = new Agent({ ca: certificate('ca.pem'), keepAlive: true });

  async function exchange(method, path, headers, body) {
    const sent = request({ host: '127.0.0.1', port, method, path, headers, agent });
    const [response] = await once(sent.end(body), 'response');
    return { status: response.statusCode, headers: response.headers, text: await text(response) };
  }

  /** Throws unless the request succeeds. */
  async function send(method, path, body, token = 'bench') {
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    const reply = await exchange(method, path, headers, body && JSON.stringify(body));
    if (reply.status >= 300) throw new Error(`${method} ${path}: ${reply.text}`);
    return reply;
  }

  return {
    port,
    exchange,
    send,
    putGroup: () => send('PUT', GROUP + QUERY, { location: 'eastus' }),
    sinceSpawn: () => performance.now() - spawnedAt,
    megabytes: () => Number(execFileSync('ps', ['-o', 'rss=', '-p', `${child.pid}`])) / 1024,
    /** In milliseconds, of a metered server. */
    async processorTime() {
      child.send('');
      const [{ user, system }] = await once(child, 'message');
      return (user + system) / 1000;
    },
    async stop() {
      agent.destroy();
      child.kill();
      await once(child, 'exit');
      running.delete(child);
    },
  };
}

const START = [CLI, 'start', '--port', '0', '--quiet'];
export const launchEmulator = (flags = ['--memory'], variables = {}) => launch([...START, ...flags], { variables });
export const launchMetered = () => launch([...START, '--memory'], { isMetered: true });

export function launchPlayback(port, replies) {
  const setup = join(FOLDER, 'playback.json');
  writeFileSync(setup, JSON.stringify({ ...serverCertificate(), port, replies }));
  return launch([fileURLToPath(new URL('playback.js', import.meta.url)), setup], { isMetered: true });
}

const BARE_SETUP = join(FOLDER, 'bare.json');
export const launchBare = (...flags) =>
  launch([fileURLToPath(new URL('bare.js', import.meta.url)), BARE_SETUP, ...flags]);

/** Makes the certificates, and takes down the emulator's replies for the bare server to repeat. */
export async function prepare() {
  const emulator = await launchEmulator();
  await emulator.putGroup();
  await emulator.send('PUT', clusterUrl('c'), aCluster());
  const replies = {
    PUT: await emulator.send('PUT', clusterUrl('c'), aCluster()),
    GET: await emulator.send('GET', clusterUrl('c')),
  };
  await emulator.stop();
  for (const { headers } of Object.values(replies)) for (const own of ['date', 'connection']) delete headers[own];
  writeFileSync(BARE_SETUP, JSON.stringify({ ...serverCertificate(), replies }));
}

/** Launches a server and gives the milliseconds from its spawn to its first answer from ARM. */
export async function timeToFirstReply(launchServer) {
  const server = await launchServer();
  await server.send('GET', `/subscriptions${QUERY}`);
  return { server, milliseconds: server.sinceSpawn() };
}
