import { ContainerServiceClient } from '@azure/arm-containerservice';
import { startEmulator } from 'aks-emulator';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { addTeamPool, requestNodes } from './team-pools.js';

// One emulator for this file, in memory and on a free port, so test files can run side by side.
const emulator = await startEmulator();
afterAll(() => emulator.close());

const client = new ContainerServiceClient(emulator.credential, emulator.subscriptionId, emulator.clientOptions);
const cluster = { client, group: 'platform', name: 'shared' };

beforeEach(async () => {
  // Forgets the last test's resources, faults, settings and requests.
  await emulator.reset();

  // Resource groups are in another SDK package. One request does as well, and the port also speaks plain HTTP.
  const subscription = `${emulator.url.replace('https:', 'http:')}/subscriptions/${emulator.subscriptionId}`;
  await fetch(`${subscription}/resourceGroups/${cluster.group}?api-version=2021-04-01`, {
    method: 'PUT',
    headers: { authorization: 'Bearer any', 'content-type': 'application/json' },
    body: JSON.stringify({ location: 'eastus' }),
  });
  await client.managedClusters.createOrUpdate(cluster.group, cluster.name, {
    location: 'eastus',
    dnsPrefix: cluster.name,
    identity: { type: 'SystemAssigned' },
    agentPoolProfiles: [{ name: 'system', mode: 'System', count: 1, vmSize: 'Standard_D4s_v3' }],
  });
});

const getPool = (name: string) => client.agentPools.get(cluster.group, cluster.name, name);
const poolWrites = () => emulator.getRequests({ method: 'PUT', path: '**/agentPools/*' });

test('a team gets labelled and tainted nodes', async () => {
  await addTeamPool(cluster, 'data');

  expect(await getPool('data')).toMatchObject({
    provisioningState: 'Succeeded',
    vmSize: 'Standard_D4s_v5',
    nodeLabels: { team: 'data' },
    nodeTaints: ['team=data:NoSchedule'],
  });
});

test("AKS's refusal reaches the caller, and no other size is tried", async () => {
  await expect(addTeamPool(cluster, 'data', { mode: 'System' })).rejects.toMatchObject({
    statusCode: 400,
    code: 'SystemPoolHasRestrictedTaint',
  });

  expect(await poolWrites()).toHaveLength(1);
  await expect(getPool('data')).rejects.toMatchObject({ statusCode: 404 });
});

test('the second size is used when Azure has no room for the first', async () => {
  await emulator.addFault({ fault: 'allocation-failed', path: '**/agentPools/data' });

  await addTeamPool(cluster, 'data');

  expect(await getPool('data')).toMatchObject({ provisioningState: 'Succeeded', vmSize: 'Standard_D4s_v3' });
  expect(await poolWrites()).toMatchObject([
    { body: { properties: { vmSize: 'Standard_D4s_v5' } }, fault: 'allocation-failed' },
    { body: { properties: { vmSize: 'Standard_D4s_v3' } } },
  ]);
});

test('a throttled request is sent again', async () => {
  await emulator.addFault({ fault: 'throttle', method: 'PUT' });

  await addTeamPool(cluster, 'data');

  expect((await poolWrites()).map(({ status }) => status)).toEqual([429, 201]);
});

test('a pool that is still scaling is left as it is', async () => {
  await addTeamPool(cluster, 'data');
  // From here on, operations end only when the test moves the clock.
  await emulator.setSettings({ pace: 'manual' });

  expect(await requestNodes(cluster, 'data', 5)).toBe('started');
  expect(await requestNodes(cluster, 'data', 8)).toBe('busy');

  await emulator.advanceClock(3600);
  expect(await getPool('data')).toMatchObject({ provisioningState: 'Succeeded', count: 5 });
  expect(await requestNodes(cluster, 'data', 8)).toBe('started');
});
