import { describe, expect, test } from 'vitest';
import { aksRules } from '../../../../../src/core/providers/aks/rules/index.js';
import { aCluster, aPool, armClient, CLUSTER, expectSuccess, GROUP, SUBSCRIPTION } from '../../../../support/arm.js';
import { sampleOf } from '../../../../support/sample.js';

const PATH = '/providers/Microsoft.Resources/validateResources';
const UNKNOWN = "[length('foo')]";
const NEW_GROUP = `${SUBSCRIPTION}/resourceGroups/jvongchd`;
const BAD_TAINT = { nodeTaints: ['a=b:NoSchedule'] };

/** Sends a resource as azapi does. */
function validate(arm, { name = 'c1', type = 'managedClusters', scope = GROUP, headers, ...rest }, body) {
  const { apiVersion = '2025-10-01', ...more } = rest;
  const { location = '', ...resource } = body;
  const request = { provider: 'Microsoft.ContainerService', type, location, scope, ...more };
  const resources = [{ ...resource, name, apiVersion }];
  return arm.post(PATH, { ...request, resources }, { apiVersion: '2020-10-01', headers });
}
const ofPool = (name, scope) => ({ name, scope, type: 'managedClusters/agentPools' });
const ruleOf = ({ headers }) => headers['x-emulator-rule'];

test('a sound cluster passes and a bad one gets the refusal of AKS, and neither is stored', async () => {
  const arm = await armClient();
  const before = new Map(arm.documents);
  expect((await validate(arm, {}, aCluster())).body).toEqual({ properties: { validatedResources: [CLUSTER] } });
  const refused = await validate(arm, { scope: NEW_GROUP }, aCluster({ pool: BAD_TAINT }));
  expect([refused.status, ruleOf(refused)]).toEqual([400, 'system-pool-restricted-taint']);
  expect(refused.body.error).toMatchObject({
    code: 'ResourceValidationFailed',
    details: [{ code: 'SystemPoolHasRestrictedTaint', message: expect.stringContaining('in resource group jvongchd') }],
  });
  expect(arm.documents).toEqual(before);
});

test('a change to a stored cluster is checked as an update', async () => {
  const arm = await armClient();
  await arm.create(CLUSTER, aCluster());
  expect(ruleOf(await validate(arm, {}, aCluster({ properties: { dnsPrefix: 'other' } })))).toMatch(/immutable/);
});

test('a mistake is found beside unknown values, an unknown name and an unknown location', async () => {
  const pool = { ...BAD_TAINT, count: UNKNOWN, vnetSubnetID: UNKNOWN };
  const body = aCluster({ location: undefined, pool, properties: { kubernetesVersion: UNKNOWN, aadProfile: UNKNOWN } });
  const response = await validate(await armClient(), { name: 'qwertyui', scope: NEW_GROUP }, body);
  expect(ruleOf(response)).toBe('system-pool-restricted-taint');
});

test.each([
  ['an identity that is unknown', { identity: undefined }],
  ['identity ids that are unknown', { identity: { type: 'UserAssigned', userAssignedIdentities: { '': {} } } }],
  ['a list of identity ids that is unknown', { identity: { type: 'UserAssigned' } }],
  [
    'a secret in sensitive_body',
    { identity: { type: 'None' }, properties: { servicePrincipalProfile: { clientId: 'a' } } },
  ],
  ['a password in sensitive_body', { properties: { windowsProfile: { adminUsername: 'ops' } } }],
])('%s is no reason to refuse', async (_, changes) => {
  expectSuccess(await validate(await armClient(), {}, aCluster(changes)));
});

test("a pool whose cluster does not exist yet is checked by itself, and its name may be azapi's", async () => {
  const arm = await armClient();
  const windows = { properties: aPool({ osType: 'Windows', orchestratorVersion: '1.35' }) };
  expectSuccess(await validate(arm, ofPool('asdfghjk/qwertyui', NEW_GROUP), windows));
  expect((await validate(arm, ofPool('asdfghjk/windows1', NEW_GROUP), windows)).status).toBe(400);
  const system = { properties: aPool({ mode: 'System', ...BAD_TAINT }) };
  expect(ruleOf(await validate(arm, ofPool('c1/qwertyui'), system))).toBe('system-pool-restricted-taint');
});

test('a pool may ask for the version to which the same plan upgrades its cluster', async () => {
  const arm = await armClient();
  await arm.create(CLUSTER, aCluster({ properties: { kubernetesVersion: '1.34' } }));
  expectSuccess(await validate(arm, ofPool('c1/apps'), { properties: aPool({ orchestratorVersion: '1.35' }) }));
});

test("other types pass with a note, in azurerm's form too, and partial validation leaves AKS out", async () => {
  const arm = await armClient();
  const cache = `${GROUP}/providers/Microsoft.Cache/redisEnterprise/r`;
  const child = { provider: 'Microsoft.Cache', type: 'redisEnterprise/databases', scope: cache, name: 'r/default' };
  const { body } = await validate(arm, child, { properties: { properties: {} } });
  expect(body.properties.validatedResources).toEqual([`${cache}/databases/default`]);
  expect(arm.log.join('\n')).toContain("default was not validated, because only AKS's types are.");
  expectSuccess(
    await validate(arm, { provider: 'Microsoft.Resources', type: 'resourceGroups', scope: SUBSCRIPTION }, {}),
  );
  expectSuccess(await validate(arm, { provider: 'Microsoft.Management', type: 'managementGroups', scope: '/' }, {}));
  expectSuccess(await validate(arm, { validationType: 'ArmPartial' }, aCluster({ pool: BAD_TAINT })));
});

test.each([
  [{}, "'resources' is not a list"],
  [{ resources: Array(801).fill({}) }, 'up to 800 objects'],
  [{ resources: [{}] }, "'name' is missing"],
  [{ provider: 'A.B', type: 'c/d', scope: GROUP, resources: [{ name: 'e' }] }, 'do not make a resource id'],
])('bad request %# names its cause', async (request, cause) => {
  const { status, body } = await (await armClient()).post(PATH, request);
  expect([status, body.error.message]).toEqual([400, expect.stringContaining(cause)]);
});

describe("with every rule's examples", () => {
  const isAboutAks = ({ request }) =>
    request.method === 'PUT' && /managedClusters\/[^/]+(\/agentPools\/[^/]+)?$/.test(request.path);
  const placesIn = (value, path) => [
    path,
    ...Object.entries(value && typeof value === 'object' ? value : {}).flatMap(([name, each]) =>
      placesIn(each, [...path, name]),
    ),
  ];

  async function prepared({ setup, request }) {
    const arm = await armClient();
    const filled = (body) => body && JSON.parse(JSON.stringify(body).replaceAll('{group}', GROUP));
    for (const { method, path, body, ...options } of setup) await arm.send(method, GROUP + path, filled(body), options);
    const { apiVersion, headers } = request;
    const [name, pool] = request.path.split('managedClusters/')[1].split('/agentPools/');
    const target = { ...(pool ? ofPool(`${name}/${pool}`) : { name }), apiVersion, headers };
    return { body: filled(request.body), send: (body, more) => validate(arm, { ...target, ...more }, body), pool };
  }

  // Each case sends dozens of requests, so even CI runs only a third of them.
  const sampled = sampleOf(aksRules.filter((_, index) => index % 3 === 0));
  test.each(sampled.filter(({ examples }) => isAboutAks(examples.accepted)))(
    'no unknown value makes $id refuse what it accepts',
    async ({ examples }) => {
      const { body, send, pool } = await prepared(examples.accepted);
      expectSuccess(await send(body));
      if (pool) expectSuccess(await send(body, { scope: NEW_GROUP }));
      for (const path of placesIn(body.properties, ['properties'])) {
        const copy = structuredClone(body);
        path.slice(0, -1).reduce((parent, name) => parent[name], copy)[path.at(-1)] = UNKNOWN;
        expect([path, (await send(copy)).body.error]).toEqual([path, undefined]);
      }
    },
  );

  test('nine in ten refusals of a PUT come at plan time', { timeout: 60_000 }, async () => {
    const rules = sampleOf(aksRules.filter(({ examples, onlyWarns }) => !onlyWarns && isAboutAks(examples.refused)));
    const missed = [];
    for (const { id, examples } of rules) {
      const { body, send } = await prepared(examples.refused);
      if (ruleOf(await send(body)) !== id) missed.push(id);
    }
    expect(missed.length, missed.join()).toBeLessThan(rules.length / 10);
  });
});
