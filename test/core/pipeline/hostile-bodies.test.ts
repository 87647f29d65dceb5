import fc from 'fast-check';
import { expect, test } from 'vitest';
import { aCluster, armClient, CLUSTER, poolPath } from '../../support/arm.js';
import { runsOf } from '../../support/sample.js';
import { propertiesOf, resolve, schemasOf } from '../../support/schemas.js';

const apiVersion = '2026-05-02-preview';
const schemas = schemasOf(apiVersion);
const TEXTS = [
  '',
  ' ',
  'x',
  'constructor',
  '__proto__',
  '1.33',
  '1.34.1',
  '-1',
  '10%',
  '10.0.0.0/8',
  '::/0',
  'a/b',
  '/subscriptions/x',
];

/** Mostly well-typed values, so that they get past decoding into defaults and rules. */
function valuesOf(reference, depth) {
  const schema = resolve(schemas, reference);
  if (schema.type === 'array')
    return fc.array(depth > 0 ? valuesOf(schema.items, depth - 1) : fc.constant(null), { maxLength: 2 });
  if (schema.type === 'object' && depth > 0) {
    if (schema.additionalProperties) {
      return fc.dictionary(fc.constantFrom(...TEXTS), valuesOf(schema.additionalProperties, depth - 1), { maxKeys: 2 });
    }
    const members = Object.entries(propertiesOf(schemas, schema) ?? {});
    const entries = members.map(([name, child]) => fc.tuple(fc.constant(name), valuesOf(child, depth - 1)));
    return entries.length > 0
      ? fc.array(fc.oneof(...entries), { maxLength: 6 }).map(Object.fromEntries)
      : fc.constant({});
  }
  const typed = {
    string: fc.constantFrom(...(schema['x-known-values'] ?? []), ...TEXTS),
    integer: fc.constantFrom(-1, 0, 1, 3, 2 ** 31 - 1),
    boolean: fc.boolean(),
  }[schema.type];
  return fc.oneof({ weight: 30, arbitrary: typed ?? fc.constant(null) }, fc.jsonValue({ maxDepth: 1 }));
}

test('any body gets an answer that is not a crash, and a refusal changes nothing', async () => {
  const arm = await armClient({ apiVersion });
  const statuses = new Set();
  const [cluster, pool] = [schemas.ManagedClusterProperties, schemas.AgentPoolProperties].map((each) =>
    valuesOf(each, 4),
  );
  const property = fc.asyncProperty(cluster, pool, fc.boolean(), async (properties, poolProperties, isUpdate) => {
    await arm.delete(CLUSTER);
    if (isUpdate) await arm.put(CLUSTER, aCluster());
    const writes = [
      [CLUSTER, aCluster({ properties })],
      [CLUSTER, aCluster({ pool: poolProperties })],
      [poolPath('apps'), { properties: { count: 1, ...poolProperties } }],
    ];
    for (const [path, body] of writes) {
      expect((await arm.get(CLUSTER)).status).toBeLessThan(500);
      const before = new Map(arm.documents);
      const response = await arm.put(path, body);
      statuses.add(response.status);
      expect(response.status, response.text).toBeLessThan(500);
      if (!response.ok) expect(arm.documents).toEqual(before);
    }
  });
  await fc.assert(property, { seed: 20260820, numRuns: runsOf(150) });
  expect([...statuses]).toEqual(expect.arrayContaining([200, 201, 400]));
});
