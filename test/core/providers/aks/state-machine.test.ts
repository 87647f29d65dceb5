import fc from 'fast-check';
import { expect, test } from 'vitest';
import { aCluster, aPool, armClient, CLUSTER, poolPath } from '../../../support/arm.js';
import { runsOf } from '../../../support/sample.js';

const name = fc.constantFrom('system', 'one', 'two');
const properties = fc.record(
  {
    mode: fc.constantFrom('System', 'System', 'User', 'Worker'),
    count: fc.integer({ min: 0, max: 3 }),
    nodeTaints: fc.constantFrom([], ['a=b:NoSchedule'], ['CriticalAddonsOnly=true:NoSchedule'], 'text'),
    powerState: fc.constantFrom({ code: 'Running' }, { code: 'Stopped' }),
  },
  { requiredKeys: ['mode'] },
);
const request = fc.oneof(
  { weight: 5, arbitrary: fc.tuple(name, properties).map(([n, p]) => ['PUT', poolPath(n), { properties: aPool(p) }]) },
  { weight: 4, arbitrary: name.map((n) => ['DELETE', poolPath(n)]) },
  {
    weight: 2,
    arbitrary: fc.tuple(name, properties).map(([n, p]) => ['PUT', CLUSTER, aCluster({ pool: { name: n, ...p } })]),
  },
  fc.constantFrom('start', 'start', 'stop', 'abort').map((action) => ['POST', `${CLUSTER}/${action}`]),
  name.map((n) => ['POST', `${poolPath(n)}/abort`]),
  fc.constant(['PATCH', CLUSTER, { tags: { a: 'b' } }]),
);
const steps = fc.array(fc.tuple(request, fc.constantFrom(0, 0, 4, 10)), { minLength: 15, maxLength: 25 });

async function checkPools(arm) {
  const profiles = (await arm.get(CLUSTER)).body.properties.agentPoolProfiles;
  const listed = (await arm.get(`${CLUSTER}/agentPools`)).body.value;
  expect(listed.map((pool) => ({ name: pool.name, ...pool.properties }))).toEqual(profiles);
  expect(profiles.filter((pool) => pool.mode === 'System' && pool.provisioningState !== 'Deleting')).not.toEqual([]);
  return profiles;
}

test('any sequence of slow operations keeps the invariants', async () => {
  const seen = new Set();
  const property = fc.asyncProperty(steps, async (sequence) => {
    const arm = await armClient({ pace: { seconds: 10 } });
    await arm.put(CLUSTER, aCluster(), { headers: { 'x-emulator-pace': 'instant' } });
    await checkPools(arm);
    const operations = [];
    for (const [[method, path, body], seconds] of sequence) {
      const before = new Map(arm.documents);
      const { status, headers } = await arm.send(method, path, body);
      seen.add(headers['x-emulator-rule'] ?? status);
      if (status >= 400) expect(arm.documents).toEqual(before);
      if (headers['azure-asyncoperation']) operations.push(headers['azure-asyncoperation']);
      arm.advanceSeconds(seconds);
      await checkPools(arm);
    }

    arm.advanceSeconds(10);
    for (const link of operations) expect((await arm.get(link)).body.status).toMatch(/^(Succeeded|Canceled)$/);
    for (const pool of await checkPools(arm)) expect(pool.provisioningState).toMatch(/^(Succeeded|Canceled)$/);
    arm.close();
  });
  await fc.assert(property, { seed: 20260820, numRuns: runsOf(30) });
  // Otherwise the sequences would prove little.
  expect([...seen]).toEqual(
    expect.arrayContaining([
      200,
      201,
      202,
      'delete-last-system-pool',
      'last-system-pool-to-user',
      'operation-in-progress-pool',
    ]),
  );
});
