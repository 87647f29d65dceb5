import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  aCluster,
  aPool,
  armClient,
  CLUSTER,
  errorOf,
  expectSuccess,
  GROUP,
  poolPath,
  SUBSCRIPTION,
} from '../../../support/arm.js';

const AUTHORIZATION = '/providers/Microsoft.Authorization';
const NODE_GROUP = `${SUBSCRIPTION}/resourceGroups/MC_demo_c1_eastus`;
const THING = `${GROUP}/providers/Microsoft.Network/ipGroups/t1`;
const PRINCIPAL = '33333333-3333-4333-8333-333333333333';
const ACR_PULL = '7f951dda-4ed3-4680-a7ca-43fe172d538d';

const names = ({ body }) => body.value.map(({ name }) => name);
const filter = (text) => `?$filter=${encodeURIComponent(text)}`;
const assign = (arm, scope, name) =>
  arm.put(`${scope}${AUTHORIZATION}/roleAssignments/${name}`, {
    properties: { principalId: PRINCIPAL, roleDefinitionId: `${scope}${AUTHORIZATION}/roleDefinitions/${ACR_PULL}` },
  });

test.each([
  ['my group!', "has these invalid characters: ' !'. The name can only be a letter, digit, '-', '.', '(', ')' or '_'."],
  ['shop.', 'cannot end in a period'],
  ['ä'.repeat(91), 'up to 90 characters'],
])('the group %s is refused for its name', async (name, cause) => {
  const arm = await armClient();
  const put = (each) => arm.put(`${SUBSCRIPTION}/resourceGroups/${encodeURIComponent(each)}`, { location: 'eastus' });
  expect(errorOf(await put(name))).toEqual({ code: 'InvalidResourceGroup', message: expect.stringContaining(cause) });
  expectSuccess(await put('(ä.1_-)'.padEnd(90, 'ä')));
});

describe('the generic store', () => {
  test('keeps any type with its children and extensions, and deletes them together', async () => {
    const arm = await armClient();
    const thing = await arm.create(THING, {
      location: 'East US',
      identity: { type: 'SystemAssigned' },
      properties: { a: { b: 1, c: 2 }, adminPassword: 'x' },
    });
    expect(thing).toMatchObject({
      name: 't1',
      type: 'Microsoft.Network/ipGroups',
      location: 'eastus',
      identity: { principalId: expect.any(String) },
    });
    expect(arm.log.join('\n')).toContain('Microsoft.Network/ipGroups is stored but not validated');

    const { body } = await arm.patch(THING, { tags: { t: '1' }, properties: { a: { b: null, d: 3 } } });
    expect([body.tags, body.properties]).toEqual([{ t: '1' }, { a: { c: 2, d: 3 }, provisioningState: 'Succeeded' }]);

    const below = [`${THING}/parts`, `${THING}/providers/Microsoft.Insights/diagnosticSettings`];
    for (const collection of below) {
      await arm.create(`${collection}/one`, {});
      expect(names(await arm.get(collection))).toEqual(['one']);
    }
    await arm.delete(THING);
    await arm.create(THING, {});
    for (const collection of below) expect((await arm.get(`${collection}/one`)).status).toBe(404);
  });

  test('does not make up an action, or a child without its parent', async () => {
    const arm = await armClient();
    expect((await arm.put(`${THING}/parts/one`, {})).status).toBe(404);
    await arm.create(THING, {});
    expect(errorOf(await arm.post(`${THING}/restart`))).toMatchObject({
      code: 'NotEmulated',
      message: expect.stringContaining('restart'),
    });
  });
});

describe('$filter', () => {
  async function withThings() {
    const arm = await armClient();
    await arm.create(THING, { location: 'eastus', tags: { team: 'a', env: 'b' } });
    await arm.create(`${GROUP}/providers/Microsoft.Network/applicationSecurityGroups/it's or not`, {
      location: 'westus',
      tags: { team: 'b' },
    });
    return arm;
  }

  test.each([
    ["resourceType eq 'microsoft.network/IPGROUPS'", ['t1']],
    ["name eq 'it''s or not' and location eq 'West US'", ["it's or not"]],
    ["tagName eq 'team' and tagValue eq 'b'", ["it's or not"]],
    ["substringof('1', name) or location eq 'westus'", ["it's or not", 't1']],
  ])('%s', async (text, expected) => {
    expect(names(await (await withThings()).get(`${SUBSCRIPTION}/resources${filter(text)}`))).toEqual(expected);
  });

  test('any text is either applied or named as not emulated', async () => {
    const arm = await withThings();
    const words = fc.constantFrom(
      'name',
      ' eq ',
      "'",
      "'t1'",
      ' and ',
      ' or ',
      '(',
      ')',
      ',',
      'substringof',
      'constructor',
      ' ne ',
    );
    const property = fc.asyncProperty(fc.array(words, { maxLength: 7 }), async (parts) => {
      const response = await arm.get(`${GROUP}/resources${filter(parts.join(''))}`);
      expect(response.ok ? 'applied' : errorOf(response).code).toMatch(/^(applied|NotEmulated)$/);
    });
    await fc.assert(property, { seed: 20260820, numRuns: 100 });
    expect((await arm.get(`${GROUP}/resources${filter("name ne 't1'")}`)).status).toBe(501);
  });
});

describe('the node resource group', () => {
  test('holds what the cluster refers to, and follows it', async () => {
    const arm = await armClient();
    const { id, properties } = await arm.create(CLUSTER, aCluster({ tags: { team: 'a' } }));
    expect((await arm.get(NODE_GROUP)).body).toMatchObject({ managedBy: id, tags: { team: 'a' } });

    const { resourceId, clientId, objectId } = properties.identityProfile.kubeletidentity;
    expect((await arm.get(resourceId)).body.properties).toMatchObject({ clientId, principalId: objectId });
    const [address] = properties.networkProfile.loadBalancerProfile.effectiveOutboundIPs;
    expect((await arm.get(address.id)).body.properties.ipAddress).toMatch(/^239\.18\./);

    await arm.create(poolPath('apps'), { properties: aPool({ count: 3 }) });
    const scaleSets = (await arm.get(`${NODE_GROUP}/providers/Microsoft.Compute/virtualMachineScaleSets`)).body.value;
    expect(scaleSets.map(({ tags, sku }) => [tags['aks-managed-poolName'], sku.capacity])).toEqual([
      ['system', 1],
      ['apps', 3],
    ]);
    expect(names(await arm.get(`${scaleSets[1].id}/virtualMachines`))).toHaveLength(3);
    expect(names(await arm.get(`${NODE_GROUP}/resources`))).toHaveLength(7);

    expectSuccess(await assign(arm, resourceId, 'a1'));
    expect(errorOf(await arm.delete(scaleSets[0].id)).code).toBe('NotEmulated');
  });

  test.each([CLUSTER, GROUP])('goes with %s, and takes what the user put there', async (deleted) => {
    const arm = await armClient();
    await arm.create(CLUSTER, aCluster());
    await arm.create(`${NODE_GROUP}/providers/Microsoft.Network/ipGroups/mine`, { location: 'eastus' });
    await arm.delete(deleted);
    expect((await arm.get(NODE_GROUP)).status).toBe(404);
    expect(names(await arm.get(`${SUBSCRIPTION}/resources`))).toEqual([]);
  });
});

describe('locks', () => {
  test.each([
    { scope: SUBSCRIPTION, level: 'CanNotDelete', blocked: ['delete pool', 'delete cluster', 'delete group'] },
    { scope: poolPath('apps'), level: 'CanNotDelete', blocked: ['delete pool', 'delete cluster', 'delete group'] },
    { scope: THING, level: 'ReadOnly', blocked: ['delete group'] },
    {
      scope: GROUP,
      level: 'ReadOnly',
      blocked: ['scale', 'credentials', 'delete pool', 'delete cluster', 'delete group'],
    },
  ])('$level on $scope blocks $blocked', async ({ scope, level, blocked }) => {
    const arm = await armClient();
    await arm.create(THING, {});
    await arm.create(CLUSTER, aCluster());
    await arm.create(poolPath('apps'), { properties: aPool() });
    const lock = `${scope}${AUTHORIZATION}/locks/keep`;
    await arm.create(lock, { properties: { level } });
    expect(names(await arm.get(`${GROUP}${AUTHORIZATION}/locks`))).toEqual(['keep']);

    const attempts = {
      read: () => arm.get(CLUSTER),
      scale: () => arm.put(poolPath('apps'), { properties: { count: 2 } }),
      credentials: () => arm.post(`${CLUSTER}/listClusterUserCredential`),
      'delete pool': () => arm.delete(poolPath('apps')),
      'delete cluster': () => arm.delete(CLUSTER),
      'delete group': () => arm.delete(GROUP),
    };
    const refused = [];
    for (const [name, attempt] of Object.entries(attempts))
      if (errorOf(await attempt()).code === 'ScopeLocked') refused.push(name);
    expect(refused).toEqual(blocked);

    expectSuccess(await arm.delete(lock));
    expectSuccess(await arm.delete(GROUP));
  });
});

describe('roles', () => {
  test('built-in and custom definitions are found by name and by id, at any scope', async () => {
    const arm = await armClient();
    const definitions = `${GROUP}${AUTHORIZATION}/roleDefinitions`;
    await arm.put(`${definitions}/${PRINCIPAL}`, { properties: { roleName: 'Mine' } });
    const find = async (roleName) => names(await arm.get(definitions + filter(`roleName eq '${roleName}'`)));
    expect([await find('acrpull'), await find('Mine'), await find('AcrPul')]).toEqual([[ACR_PULL], [PRINCIPAL], []]);
    expect((await arm.get(`${AUTHORIZATION}/roleDefinitions/${ACR_PULL}`)).body.properties.roleName).toBe('AcrPull');
    expect((await arm.get(`${SUBSCRIPTION}${AUTHORIZATION}/roleDefinitions/${PRINCIPAL}`)).body.properties.type).toBe(
      'CustomRole',
    );
  });

  test.each([`/${ACR_PULL}`, filter("roleName eq 'AcrPull'")])(
    "the log says that a built-in role's permissions are a placeholder (%s)",
    async (selector) => {
      const arm = await armClient();
      expectSuccess(await arm.get(`${SUBSCRIPTION}${AUTHORIZATION}/roleDefinitions${selector}`));
      expect(arm.log.join('\n')).toContain('permissions of built-in roles');
    },
  );

  test('assignments are listed along a scope, and go with it', async () => {
    const arm = await armClient();
    await arm.create(THING, {});
    for (const [name, scope] of Object.entries({ above: SUBSCRIPTION, at: GROUP, below: THING }))
      expectSuccess(await assign(arm, scope, name));
    const list = async (query = '') => names(await arm.get(`${GROUP}${AUTHORIZATION}/roleAssignments${query}`)).sort();
    expect(await list()).toEqual(['above', 'at', 'below']);
    expect(await list(filter(`atScope() and assignedTo('${PRINCIPAL}')`))).toEqual(['above', 'at']);
    await arm.delete(THING);
    expect(await list()).toEqual(['above', 'at']);
  });
});

test('a cluster shows the ids of its user-assigned identity', async () => {
  const arm = await armClient();
  const { id, properties } = await arm.create(
    `${GROUP}/providers/Microsoft.ManagedIdentity/userAssignedIdentities/mine`,
    { location: 'eastus' },
  );
  const { identity } = await arm.create(
    CLUSTER,
    aCluster({ identity: { type: 'UserAssigned', userAssignedIdentities: { [id]: {} } } }),
  );
  expect(identity.userAssignedIdentities).toEqual({
    [id]: { clientId: properties.clientId, principalId: properties.principalId },
  });
});
