import { expect, test } from 'vitest';
import { DEFAULT_AS_OF } from '../../../../../src/core/model/settings.js';
import { MemoryState } from '../../../../../src/core/model/state.js';
import { GIB } from '../../../../../src/core/catalog/vm-sizes.js';
import { advance, handle } from '../../../../../src/core/services/resource-manager/dispatch.js';
import { loadApi } from '../../../../../src/assets/openapi.js';
import { loadCatalog } from '../../../../../src/assets/catalog.js';
import { aCluster, aPool, CLUSTER, GROUP, poolPath } from '../../../../support/arm.js';
import { sampleOf } from '../../../../support/sample.js';

// A request that names little is never refused for what the emulator fills in. HTTP would make these sweeps slow.

const [api, catalog] = [loadApi(), loadCatalog()];
const STABLE = api.versions.filter((version) => !version.endsWith('-preview'));
const HALF_YEARS = [2021, 2022, 2023, 2024, 2025, 2026].flatMap((year) => [`${year}-01-20`, `${year}-07-20`]);
const DATES = sampleOf(['2020-05-01', '2020-11-15', ...HALF_YEARS, DEFAULT_AS_OF]);

/** An emulator with the group `demo`, whose clients use the newest API version of their day. */
function emulatorOn(asOf: string) {
  const state = new MemoryState();
  const settings = { asOf, pace: 'instant', rules: {} };
  const environment = { now: 1.8e12, settings, api, catalog, caPem: '', newSecret: () => 'secret' };
  const apiVersion = STABLE.findLast((version) => version <= asOf);
  const apply = (changes) => changes?.forEach((document, key) => state.set(key, document));

  function answer(method, path, body?) {
    const url = `${path}?api-version=${apiVersion}`;
    const headers = { authorization: 'Bearer test' };
    return handle(state, { method, url, headers, body: JSON.stringify(body) ?? '', origin: '' }, environment);
  }
  function send(method, path, body?) {
    const { reply, changes } = answer(method, path, body);
    apply(changes);
    for (let due = state.firstDue(environment.now); due; due = state.firstDue(environment.now))
      apply(advance(state, due, environment));
    return reply;
  }
  send('PUT', GROUP, { location: 'eastus' });
  return { send, tryPut: (path, body) => answer('PUT', path, body).reply, version: api.version(apiVersion) };
}

const refusalsIn = ({ status, refusal }): string[] =>
  status < 300 ? [] : refusal ? [refusal.rule, ...refusal.alsoBreaks] : [`status ${status}`];

function refusedSizes(asOf: string, sizes: typeof catalog.vmSizes) {
  const { send, tryPut } = emulatorOn(asOf);
  send('PUT', CLUSTER, aCluster());
  return sizes.flatMap(({ name, cores, memoryGiB }) => {
    const isTooSmall = memoryGiB < 2 || (cores < 2 && memoryGiB <= 2);
    return refusalsIn(tryPut(poolPath('apps'), { properties: aPool({ vmSize: name }) }))
      .filter((rule) => !(rule === 'vm-size-restricted' && isTooSmall) && rule !== 'gpu-size-retired')
      .map((rule) => `${name}: ${rule}`);
  });
}

test('a pool may name only its size', () => {
  expect(refusedSizes(DEFAULT_AS_OF, sampleOf(catalog.vmSizes))).toEqual([]);
});

const diskLayoutOf = ({ cacheBytes, tempDiskBytes, nvmeDiskBytes, ephemeralOSDisk, disksEstimated }) =>
  [cacheBytes, tempDiskBytes, nvmeDiskBytes]
    .map((bytes) => bytes && (bytes >= 128 * GIB ? 'holds the default disk' : 'small'))
    .concat(ephemeralOSDisk, disksEstimated)
    .join();
const ONE_SIZE_PER_LAYOUT = [...new Map(catalog.vmSizes.map((size) => [diskLayoutOf(size), size])).values()];

test.each(DATES)('on %s a pool may name only its size, whatever local disks that has', (asOf) => {
  expect(refusedSizes(asOf, ONE_SIZE_PER_LAYOUT)).toEqual([]);
});

test('a size has a cache only if it can hold an ephemeral disk', () => {
  expect(catalog.vmSizes.filter((size) => size.cacheBytes && !size.ephemeralOSDisk)).toEqual([]);
});

test.each([
  ['Standard_D8s_v4', 'Managed', 256],
  ['Standard_D8_v3', 'Managed', 256],
  ['Standard_D8ds_v4', 'Ephemeral', 200],
])('%s gets a %s disk of %i GB', (vmSize, osDiskType, osDiskSizeGB) => {
  const { body } = emulatorOn(DEFAULT_AS_OF).send('PUT', CLUSTER, aCluster({ pool: { vmSize } }));
  expect(body.properties.agentPoolProfiles).toMatchObject([{ osDiskType, osDiskSizeGB }]);
});

test('the disk of a size whose local disks are not known can be stated later', () => {
  const { send } = emulatorOn(DEFAULT_AS_OF);
  const pool = { vmSize: 'Standard_NC4as_T4_v3' };
  send('PUT', CLUSTER, aCluster({ pool }));
  expect(refusalsIn(send('PUT', CLUSTER, aCluster({ pool: { ...pool, osDiskType: 'Ephemeral' } })))).toEqual([]);
});

const NETWORKS = [
  undefined,
  { networkPlugin: 'kubenet' },
  { networkPlugin: 'azure' },
  { networkPlugin: 'azure', networkPluginMode: 'overlay' },
  { networkPlugin: 'none' },
];
const SKUS = [undefined, { name: 'Base', tier: 'Standard' }, { name: 'Base', tier: 'Premium' }, { name: 'Automatic' }];

test.each(DATES)('on %s a cluster may name only its sku and network plugin, and be sent again', (asOf) => {
  const skus = asOf < '2024-06-01' ? [undefined] : SKUS;
  const refused = skus.flatMap((sku) =>
    NETWORKS.flatMap((networkProfile) => {
      const { send } = emulatorOn(asOf);
      const body = aCluster({ sku, properties: { networkProfile } });
      const replies = [send('PUT', CLUSTER, body), send('PUT', CLUSTER, body)];
      replies.push(send('PUT', CLUSTER, send('GET', CLUSTER).body));
      return replies.flatMap(refusalsIn).map((rule) => `${JSON.stringify({ sku, networkProfile })}: ${rule}`);
    }),
  );
  expect(refused).toEqual([]);
});

test.each(DATES)('on %s a pool may name only its operating system, and be sent again', (asOf) => {
  const { send, version } = emulatorOn(asOf);
  const windowsProfile = { adminUsername: 'azureuser', adminPassword: 'Long-enough-passw0rd' };
  send('PUT', CLUSTER, aCluster({ properties: { networkProfile: { networkPlugin: 'azure' }, windowsProfile } }));
  const osSKUs = api.shape('AgentPoolProperties', version).properties.get('ossku')?.shape.knownValues ?? [];
  const systems = [
    { osType: 'Linux' },
    { osType: 'Windows' },
    ...osSKUs.map((osSKU) => ({ osSKU, osType: osSKU.startsWith('Windows') ? 'Windows' : 'Linux' })),
  ];
  const sizes = ['Standard_D2s_v3', 'Standard_D8s_v4', 'Standard_D8ds_v5', ...(asOf < '2025-05-01' ? [] : [undefined])];
  const refused = systems.flatMap((system) =>
    sizes.flatMap((vmSize) => {
      const path = poolPath('apps');
      const replies = [send('PUT', path, { properties: aPool({ ...system, vmSize }) })];
      if (replies[0].status < 300) replies.push(send('PUT', path, send('GET', path).body));
      send('DELETE', path);
      // An osSKU that has retired, or that needs FIPS, is the request's own choice.
      const isOwnChoice = (rule) => 'osSKU' in system && /^os-sku-(not-for-version|retired)$|-without-fips/.test(rule);
      return replies
        .flatMap(refusalsIn)
        .filter((rule) => !isOwnChoice(rule))
        .map((rule) => `${JSON.stringify(system)} ${vmSize}: ${rule}`);
    }),
  );
  expect(refused).toEqual([]);
});
