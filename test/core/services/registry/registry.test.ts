import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { createEngine } from '../../../../src/engine/engine.js';
import { openDiskStore } from '../../../../src/store/disk-store.js';
import { expectSuccess, GROUP, SUBSCRIPTION } from '../../../support/arm.js';
import { temporaryFolder } from '../../../support/temporary-folder.js';

const REGISTRY = `${GROUP}/providers/Microsoft.ContainerRegistry/registries/MyImages`;
const HOST = 'myimages.aks-emulator.invalid';
const DIGEST = `sha256:${'ab'.repeat(32)}`;
const codeOf = ({ status, body }) => [status, body.errors[0].code];

async function withRegistry(store) {
  const engine = await createEngine({ settings: { pace: 'manual', rules: {} }, store });
  onTestFinished(engine.close);
  const send = (method, url, body, headers) =>
    engine.send({
      method,
      url,
      body: JSON.stringify(body) ?? '',
      origin: '',
      headers: { authorization: 'Bearer a', ...headers },
    });
  const arm = (method, path, body) => send(method, `${path}?api-version=2023-07-01`, body);
  await arm('PUT', GROUP, { location: 'eastus' });
  await arm('PUT', REGISTRY, { location: 'eastus', sku: { name: 'Basic' } });
  const data = (method, url, headers) => send(method, url, undefined, { host: HOST, ...headers });
  return {
    ...{ engine, arm, data },
    get: async (url) => (await data('GET', url)).body,
    importImage: (sourceImage, targetTags, more) =>
      arm('POST', `${REGISTRY}/importImage`, {
        source: { registryUri: 'docker.io', sourceImage },
        targetTags,
        ...more,
      }),
  };
}

test('a registry shows the policies that Azure enables, unless they were switched off', async () => {
  const { arm } = await withRegistry();
  const policies = async () => (await arm('GET', REGISTRY)).body.properties.policies;
  const [enabled, disabled] = [{ status: 'enabled' }, { status: 'disabled' }];
  expect(await policies()).toEqual({ azureADAuthenticationAsArmPolicy: enabled, exportPolicy: enabled });
  await arm('PATCH', REGISTRY, { properties: { policies: { exportPolicy: disabled } } });
  expect(await policies()).toEqual({ azureADAuthenticationAsArmPolicy: enabled, exportPolicy: disabled });
});

test('an import keeps names and tags, takes a missing tag from its source, and says that there is no image', async () => {
  const { importImage, get } = await withRegistry();
  const { notes } = expectSuccess(await importImage('library/nginx:1.27', ['web/nginx', 'web/nginx:__proto__']));
  expect(notes.join()).toContain('No image is behind them');
  await importImage(`redis@${DIGEST}`, ['redis'], { untaggedTargetRepositories: ['cache'] });
  expect(await get('/v2/_catalog')).toEqual({ repositories: ['cache', 'redis', 'web/nginx'] });
  expect((await get('/v2/web/nginx/tags/list')).tags).toEqual(['1.27', '__proto__']);
  expect(await get('/acr/v1/web%2Fnginx')).toMatchObject({ registry: HOST, manifestCount: 1, tagCount: 2 });
  expect((await get('/acr/v1/redis/_tags/latest')).tag.digest).toBe(DIGEST);
});

test('a tag that exists is refused, and nothing changes, unless the import is forced', async () => {
  const { importImage, get, arm } = await withRegistry();
  await importImage('app:1', ['app:1', 'app:live']);
  const { status, body } = await importImage('app:2', ['app:2', 'app:live']);
  expect([status, body.error.message]).toEqual([409, 'Tag app:live already exists in target registry.']);
  expect((await get('/v2/app/tags/list')).tags).toEqual(['1', 'live']);

  await importImage('app:2', ['app:2', 'app:live'], { mode: 'Force' });
  await arm('POST', `${REGISTRY}/importImage`, {
    source: { resourceId: REGISTRY, sourceImage: 'app:1' },
    targetTags: ['app:old'],
  });
  const { manifests } = await get('/acr/v1/app/_manifests');
  expect(manifests.map(({ tags }) => tags).sort()).toEqual([
    ['1', 'old'],
    ['2', 'live'],
  ]);
});

test('untagging keeps the manifest, and deleting one takes its tags', async () => {
  const { importImage, get, data } = await withRegistry();
  await importImage(`app@${DIGEST}`, ['app:1', 'app:2']);
  await importImage('app:3', ['app:3']);
  expect((await data('DELETE', '/acr/v1/app/_tags/1')).status).toBe(202);
  expect(codeOf(await data('DELETE', '/acr/v1/app/_tags/1'))).toEqual([404, 'TAG_UNKNOWN']);
  expect((await get(`/acr/v1/app/_manifests/${DIGEST}`)).manifest.tags).toEqual(['2']);
  expect((await data('DELETE', `/v2/app/manifests/${DIGEST}`)).status).toBe(202);
  expect((await data('DELETE', '/acr/v1/app')).body.tagsDeleted).toEqual(['3']);
  expect(codeOf(await data('GET', '/acr/v1/app/_tags'))).toEqual([404, 'NAME_UNKNOWN']);
});

test('pages of any size give every tag once, by name or by time', async () => {
  const { importImage, data, engine } = await withRegistry();
  const tags = ['c', 'a', 'e', 'b', 'd'];
  for (const tag of tags) {
    await importImage(`app:${tag}`, ['app']);
    await engine.controls.advanceClock({ advanceSeconds: 1 });
  }
  const orders = { '': tags.toSorted(), timeasc: tags, timedesc: tags.toReversed() };
  for (const [order, expected] of Object.entries(orders)) {
    for (const size of [1, 2, 5]) {
      const seen = [];
      for (let url = `/acr/v1/app/_tags?n=${size}&orderby=${order}`; url;) {
        const { body, headers } = await data('GET', url);
        seen.push(...body.tags.map(({ name }) => name));
        url = /<(.*)>/.exec(headers.Link)?.[1];
      }
      expect(seen).toEqual(expected);
    }
  }
});

test.each([
  'GET /v2/app/manifests/1',
  `GET /v2/app/blobs/${DIGEST}`,
  'POST /v2/app/blobs/uploads/',
  'PUT /v2/app/manifests/1',
  'PATCH /acr/v1/app',
  'GET /acr/v1/_deleted/_catalog',
])('%s is not emulated', async (line) => {
  const { importImage, data } = await withRegistry();
  await importImage('app:1', ['app']);
  expect(codeOf(await data(...line.split(' ')))).toEqual([405, 'NotEmulated']);
});

test('a request without a token is challenged, and a deleted registry is gone with its names', async () => {
  const { importImage, data, arm, get } = await withRegistry();
  const { status, headers } = await data('GET', '/v2/', { authorization: undefined });
  expect([status, headers['WWW-Authenticate']]).toEqual([
    401,
    `Bearer realm="https://${HOST}/oauth2/token",service="${HOST}"`,
  ]);
  await importImage('app:1', ['app']);
  await arm('DELETE', REGISTRY);
  expect(codeOf(await data('GET', '/v2/_catalog'))).toEqual([404, 'NAME_UNKNOWN']);
  await arm('PUT', REGISTRY, { location: 'eastus', sku: { name: 'Basic' } });
  expect(await get('/v2/_catalog')).toEqual({ repositories: [] });
});

test("names survive a restart, a write and a snapshot, a reset removes them, and the source's password is kept nowhere", async () => {
  const folder = temporaryFolder();
  const first = await withRegistry(await openDiskStore(folder));
  const source = { registryUri: 'docker.io', sourceImage: 'app', credentials: { password: 'planted-password' } };
  expectSuccess(await first.importImage('', ['app'], { source }));
  const snapshot = await first.engine.controls.getState();
  expect(JSON.stringify([snapshot, await first.engine.controls.getRequests()])).not.toContain('planted');
  await first.engine.close();

  const { get, data, engine } = await withRegistry(await openDiskStore(folder));
  expect(await get('/v2/_catalog')).toEqual({ repositories: ['app'] });
  await engine.controls.reset({ subscriptionId: SUBSCRIPTION.split('/')[2] });
  expect((await data('GET', '/v2/_catalog')).status).toBe(404);
  await engine.controls.setState(snapshot);
  expect(await get('/v2/_catalog')).toEqual({ repositories: ['app'] });
  const broken = JSON.parse(JSON.stringify(snapshot).replace('"tags":[{', '"tags":[1,{'));
  await expect(engine.controls.setState(broken)).rejects.toThrow('is malformed');
});

test('any reference is imported or refused, and any path is answered', async () => {
  const { importImage, data } = await withRegistry();
  const text = fc.string({ unit: fc.constantFrom(...'ab1/:@._-%A', '_tags', 'manifests', DIGEST), maxLength: 8 });
  const property = fc.asyncProperty(text, text, fc.constantFrom('GET', 'DELETE'), async (source, target, method) => {
    expect([202, 400, 409]).toContain((await importImage(source, [target])).status);
    for (const root of ['/v2/', '/acr/v1/'])
      expect((await data(method, `${root}${target}?n=${source}`)).status).toBeLessThan(500);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
  const tooMany = Array.from({ length: 10_001 }, (_, index) => `app:${index}`);
  expect((await importImage('app', tooMany)).body.error.message).toContain('over 10000 tags');
});
