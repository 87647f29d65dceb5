import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SettingError } from '../../../src/core/model/settings.js';
import { SetupError } from '../../../src/system/errors.js';
import { expectSuccess } from '../../support/arm.js';
import { runsOf } from '../../support/sample.js';
import { guid, idOf, printedCluster, REAL, RG, seeded, SHOP, SUBNET } from './support.js';

const [VAULT, ACCOUNT, REGISTRY, IDENTITY] = [
  'KeyVault/vaults/keys',
  'Storage/storageAccounts/files',
  'ContainerRegistry/registries/images',
  'ManagedIdentity/userAssignedIdentities/shop',
].map((path) => idOf(path));
const shown = (id, properties, more) => ({ id, location: 'West Europe', properties, kind: null, ...more });

test('an id gets its parents and placeholder values, with a warning', async () => {
  const { get, warnings } = await seeded([SUBNET, SUBNET.replace('nodes', 'pods'), VAULT, `${SHOP}/agentPools/apps`]);
  const { subnets } = (await get(SUBNET.replace('/subnets/nodes', ''))).properties;
  expect(subnets.map(({ properties }) => properties.addressPrefix)).toEqual(['10.224.0.0/18', '10.224.64.0/18']);
  expect(await get(VAULT)).toMatchObject({ location: 'eastus', properties: { sku: { name: 'standard' } } });
  expect((await get(SHOP)).properties.agentPoolProfiles).toMatchObject([
    { mode: 'System', provisioningState: 'Succeeded' },
    { name: 'apps', provisioningState: 'Succeeded' },
  ]);
  expect(warnings).toEqual([expect.stringMatching(/placeholder values.*vaults\/keys.*subnets\/pods/)]);
});

test('`az resource list` gives the envelope, and does not replace a fuller output in either order', async () => {
  const listed = (id, more) => shown(id, null, { provisioningState: 'Succeeded', changedTime: '2024-01-01', ...more });
  const list = [
    listed(SHOP),
    listed(ACCOUNT, { kind: 'BlobStorage', sku: { name: 'Standard_GRS' }, tags: { a: 'b' } }),
  ];
  for (const sources of [
    [list, printedCluster()],
    [printedCluster(), list],
  ]) {
    const { get } = await seeded(...sources);
    expect((await get(SHOP)).properties.kubernetesVersion).toBe('1.25.6');
    expect(await get(ACCOUNT)).toMatchObject({ location: 'westeurope', kind: 'BlobStorage', tags: { a: 'b' } });
  }
});

test('no address of a real vault, storage account or registry is kept', async () => {
  const keyId = 'https://keys.vault.azure.net/keys/etcd/1';
  const zone = idOf('Network/privateDnsZones/privatelink.azurecr.io');
  const { get, controls } = await seeded([
    shown(VAULT, { vaultUri: 'https://keys.vault.azure.net/', tenantId: guid('4') }),
    shown(ACCOUNT, {
      primaryEndpoints: { web: 'https://files.z6.web.core.windows.net/', blob: 'https://files.blob.core.windows.net/' },
      secondaryEndpoints: { blob: 'https://files-secondary.blob.core.usgovcloudapi.net/' },
    }),
    shown(REGISTRY, {
      loginServer: 'images-x1y2.azurecr.io',
      dataEndpointHostNames: ['images.westeurope.data.azurecr.io'],
    }),
    shown(idOf('Network/privateEndpoints/acr'), { zone: { id: zone } }),
    printedCluster({ securityProfile: { azureKeyVaultKms: { enabled: true, keyId } } }),
  ]);
  expect((await get(VAULT)).properties.vaultUri).toBe('https://keys.vault.aks-emulator.invalid/');
  expect((await get(REGISTRY)).properties.loginServer).toBe('images.aks-emulator.invalid');
  const state = JSON.stringify(await controls.getState());
  expect(state).toContain(zone);
  expect(state.replaceAll(zone, '')).not.toMatch(/azure\.net|windows\.net|usgovcloudapi|azurecr/);
});

test('an identity keeps its ids through a write, and so does one that only a cluster shows', async () => {
  const ids = { clientId: guid('8'), principalId: guid('9') };
  const cluster = printedCluster({ identity: { type: 'UserAssigned', userAssignedIdentities: { [IDENTITY]: ids } } });
  // The second is flattened, as `az identity show` prints it.
  for (const identity of [[shown(IDENTITY, ids)], [{ id: IDENTITY, location: 'westeurope', ...ids }], [IDENTITY], []]) {
    const { get, send } = await seeded(cluster, ...identity);
    if (identity.length > 0) {
      const { body } = await send('PUT', IDENTITY, { location: 'westeurope', tags: { a: 'b' } });
      expect(body.properties).toMatchObject(ids);
    }
    expectSuccess(await send('PUT', SHOP, await get(SHOP)));
    expect((await get(SHOP)).identity.userAssignedIdentities).toEqual({ [IDENTITY]: ids });
  }
});

test("a flattened network's subnets keep their ranges", async () => {
  const subnet = { id: SUBNET, name: 'nodes', addressPrefix: '10.8.0.0/22', provisioningState: 'Succeeded' };
  const network = { id: SUBNET.replace('/subnets/nodes', ''), location: 'westeurope', subnets: [subnet] };
  expect((await (await seeded(SUBNET, network)).get(SUBNET)).properties.addressPrefix).toBe('10.8.0.0/22');
});

test('what cannot be seeded is left out with a warning', async () => {
  const { warnings, send } = await seeded(RG, idOf('Resources/deployments/main'), idOf('ContainerService/fleets/all'));
  expect(warnings[0]).toMatch(/left out.*: deployments\/main, fleets\/all\.$/);
  expect((await send('GET', idOf('Resources/deployments/main'))).status).toBe(404);
});

test('a reset goes back to the seed, and a snapshot carries it on, also with more outputs on top', async () => {
  const other = `/subscriptions/${guid('b')}/resourceGroups/hub`;
  const first = await seeded(other, printedCluster());
  const before = await first.get(SHOP);
  for (const scope of [{}, { subscriptionId: REAL }]) {
    expectSuccess(await first.send('DELETE', RG));
    await first.controls.reset(scope);
    expect(await first.get(SHOP)).toEqual(before);
  }
  const second = await seeded(await first.controls.getState(), VAULT);
  expect([first.seededSubscriptions(), second.seededSubscriptions()]).toEqual(Array(2).fill([REAL, guid('b')]));
  expectSuccess(await second.send('PUT', SHOP, before));
  expect((await second.get(SHOP)).identity).toEqual(before.identity);
  expect((await second.get(VAULT)).location).toBe('westeurope');
});

test('keys such as __proto__ stay data', async () => {
  const tags = '{"__proto__": "a", "constructor": "b"}';
  const { get } = await seeded(printedCluster({ tags: JSON.parse(tags) }), shown(VAULT, JSON.parse(`{"x": ${tags}}`)));
  expect(Object.entries((await get(SHOP)).tags)).toEqual(Object.entries(JSON.parse(tags)));
  expect(Object.keys((await get(VAULT)).properties.x)).toEqual(['__proto__', 'constructor']);
});

test('a cluster with any value in any place is refused with a message, or works', async () => {
  const pathsIn = (value, path = []) =>
    Object.entries(value).flatMap(([name, each]) => [
      [...path, name],
      ...(each && typeof each === 'object' ? pathsIn(each, [...path, name]) : []),
    ]);
  const values = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom(1e9, -1, '', [], {}, [{}]));
  const property = fc.asyncProperty(fc.constantFrom(...pathsIn(printedCluster())), values, async (path, value) => {
    const cluster = printedCluster();
    path.slice(0, -1).reduce((parent, name) => parent[name], cluster)[path.at(-1)] = value;
    const emulator = await seeded(cluster).catch((error) => {
      expect(error).toSatisfy((each) => each instanceof SettingError || each instanceof SetupError);
    });
    if (!emulator) return;
    expect((await emulator.send('PUT', SHOP, await emulator.get(SHOP))).status).toBeLessThan(500);
    expect((await emulator.overview()).total).toBe(1);
  });
  await fc.assert(property, { seed: 1, numRuns: runsOf(150) });
});
