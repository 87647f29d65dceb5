import { createPrivateKey, X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { Agent, get } from 'node:https';
import { connect } from 'node:net';
import { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import supertest from 'supertest';
import { expect, onTestFinished, test } from 'vitest';
import { emulatorForTest } from '../clients/clients.js';
import { aCluster, CLUSTER, expectSuccess, GROUP } from '../support/arm.js';

const ENTRA = { properties: { aadProfile: { managed: true } } };
const AKS_SERVER = '6dae42f8-4368-4678-94ff-3960e28e3630';

async function start(options = {}) {
  const emulator = await emulatorForTest(options);
  const { port } = new URL(emulator.url);
  const http = supertest(`http://localhost:${port}`);
  const must = async (method, path, body?) =>
    expectSuccess(await http[method](`${path}?api-version=2026-01-01`).auth('test', { type: 'bearer' }).send(body));
  await must('put', GROUP, { location: 'eastus' });

  async function kubeconfig(cluster = CLUSTER, role = 'User') {
    const { body } = await must('post', `${cluster}/listCluster${role}Credential`);
    const text = atob(body.kubeconfigs[0].value);
    const data = (name) => atob(new RegExp(`${name}-data: "(.*)"`).exec(text)?.[1] ?? '') || undefined;
    const path = `${/server: .*(\/k8s.*)/.exec(text)![1]}/version`;
    return { path, ca: data('authority'), cert: data('client-certificate'), key: data('client-key') };
  }
  async function statusOf(access) {
    const [response] = await once(get({ host: 'localhost', port, agent: false, ...access }), 'response');
    await once(response.resume(), 'end');
    return response.statusCode;
  }
  return { http, port, must, kubeconfig, statusOf };
}

test('a certificate opens its own cluster alone, until certificates are rotated', async () => {
  const { must, kubeconfig, statusOf } = await start({ hostnames: ['aks.example.test'] });
  for (const path of [CLUSTER, `${CLUSTER}b`]) await must('put', path, aCluster());
  const [user, admin, other] = [
    await kubeconfig(),
    await kubeconfig(CLUSTER, 'Admin'),
    await kubeconfig(`${CLUSTER}b`),
  ];
  expect(await kubeconfig()).toEqual(user);
  const certificate = new X509Certificate(user.cert);
  expect(certificate.subject).toBe('O=system:masters\nCN=masterclient');
  expect(certificate.checkPrivateKey(createPrivateKey(user.key))).toBe(true);

  // Its later connections resume the first one's session.
  const agent = new Agent();
  onTestFinished(() => agent.destroy());
  const ways = [
    { agent },
    { agent },
    { maxVersion: 'TLSv1.2' },
    { host: '127.0.0.1' },
    { servername: 'aks.example.test' },
  ];
  for (const way of ways) expect(await statusOf({ ...user, ...way })).toBe(200);
  expect(await statusOf(admin)).toBe(200);
  expect(await statusOf({ ...other, path: user.path })).toBe(401);
  expect(await statusOf({ path: user.path, ca: user.ca })).toBe(401);

  await must('post', `${CLUSTER}/rotateClusterCertificates`);
  expect(await Promise.all([{ ...user, agent }, admin, await kubeconfig()].map(statusOf))).toEqual([401, 401, 200]);
});

// As Firefox 153 offers them.
const FIREFOX = [
  'ecdsa_secp256r1_sha256:ecdsa_secp384r1_sha384:ecdsa_secp521r1_sha512',
  'rsa_pss_rsae_sha256:rsa_pss_rsae_sha384:rsa_pss_rsae_sha512',
  'rsa_pkcs1_sha256:rsa_pkcs1_sha384:rsa_pkcs1_sha512:ECDSA+SHA1:RSA+SHA1',
].join(':');

test("a client with a browser's signature algorithms is not asked for a certificate", async () => {
  const { must, kubeconfig, statusOf } = await start();
  await must('put', CLUSTER, aCluster());
  expect(await statusOf({ ...(await kubeconfig()), sigalgs: FIREFOX })).toBe(401);
  expect(await statusOf({ ...(await kubeconfig()), sigalgs: `${FIREFOX}:ed25519` })).toBe(200);
});

test("an Entra ID cluster has a certificate only for its admin, and takes the login's tokens for AKS", async () => {
  const { http, must, kubeconfig, statusOf } = await start();
  await must('put', CLUSTER, aCluster(ENTRA));
  await must('put', `${CLUSTER}b`, aCluster());
  const user = await kubeconfig();
  expect([user.cert, user.key]).toEqual([undefined, undefined]);
  expect(await statusOf(await kubeconfig(CLUSTER, 'Admin'))).toBe(200);

  async function signedIn(audience, suffix = '') {
    const form = { grant_type: 'client_credentials', client_id: 'a', scope: `${audience}/.default` };
    const { body } = await http.post('/common/oauth2/v2.0/token').type('form').send(form);
    return { ...user, headers: { authorization: `Bearer ${body.access_token}${suffix}` } };
  }
  expect(await statusOf(await signedIn(AKS_SERVER))).toBe(200);
  expect(await statusOf(await signedIn(AKS_SERVER, 'x'))).toBe(401);
  expect(await statusOf(await signedIn('https://vault.azure.net'))).toBe(401);
  expect(await statusOf({ ...(await signedIn(AKS_SERVER)), path: (await kubeconfig(`${CLUSTER}b`)).path })).toBe(401);
});

test('a client whose hello comes in pieces is asked for its certificate too', async () => {
  const { port, must, kubeconfig, statusOf } = await start();
  await must('put', CLUSTER, aCluster());
  const wire = connect({ port: Number(port), host: '127.0.0.1', noDelay: true });
  onTestFinished(() => void wire.destroy());
  async function write(chunk, _encoding, done) {
    for (const piece of [chunk.subarray(0, 3), chunk.subarray(3, 60), chunk.subarray(60)])
      wire.write(await sleep(5, piece));
    done();
  }
  const socket = new Duplex({ read: () => undefined, write: (...args) => void write(...args) });
  wire.on('data', (chunk) => socket.push(chunk)).on('error', () => undefined);
  expect(await statusOf({ ...(await kubeconfig()), socket })).toBe(200);
});

test('a broken handshake ends only its own connection', async () => {
  const { port, must, kubeconfig, statusOf } = await start();
  await must('put', CLUSTER, aCluster());
  const ends = fc.asyncProperty(fc.uint8Array({ maxLength: 90, size: 'max' }), fc.nat(2), async (bytes, missing) => {
    const socket = connect(Number(port), '127.0.0.1').on('error', () => undefined);
    socket.end(Buffer.from([0x16, 3, 1, 0, bytes.length + 4 + missing, 1, 0, 0, bytes.length, ...bytes]));
    await new Promise((resolve) => socket.resume().on('close', resolve));
  });
  await fc.assert(ends, { seed: 1, numRuns: 60 });
  expect(await statusOf(await kubeconfig())).toBe(200);
});
