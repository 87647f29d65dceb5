import { expect, test } from 'vitest';
import { RULES } from '../../../src/core/services/resource-manager/registry.js';
import { aCluster, AKS, aPool, armClient, CLUSTER, expectSuccess, GROUP, poolPath } from '../../support/arm.js';
import { sampleOf } from '../../support/sample.js';
import { api, departures, filled, schemasOf } from '../../support/schemas.js';

// What recordings show AKS sending although the published schema lacks it.
const UNPUBLISHED = {
  '2024-02-02-preview': /\.eTag: unknown$/,
  // Microsoft's Automatic quickstart sends it on this version.
  '2024-03-02-preview': /^\.properties\.hostedSystemProfile: unknown$/,
  '2025-09-02-preview': /^\.properties\.enableFIPS: unknown$/,
  '2025-10-02-preview': /^\.properties\.enableFIPS: unknown$/,
};

test.each(sampleOf(api.versions))(
  '%s creates, reads, lists, updates and deletes within its schema',
  async (apiVersion) => {
    const arm = await armClient({ apiVersion });
    const schemas = schemasOf(apiVersion);
    const kinds = [
      { schema: schemas.ManagedCluster, list: `${GROUP}${AKS}/managedClusters`, path: CLUSTER, body: aCluster() },
      {
        schema: schemas.AgentPool,
        list: `${CLUSTER}/agentPools`,
        path: poolPath('apps'),
        body: { properties: aPool() },
      },
    ];
    for (const { schema, list, path, body } of kinds) {
      const created = await arm.put(path, body);
      const read = await arm.get(path);
      const edited = structuredClone(read.body);
      (edited.properties.agentPoolProfiles?.[0] ?? edited.properties).count = 2;
      const updated = await arm.put(path, edited);
      const listed = (await arm.get(list)).body.value.at(-1);

      expect([created.status, read.status, updated.status]).toEqual([201, 200, 200]);
      expect(listed.properties.agentPoolProfiles?.[0] ?? listed.properties).toMatchObject({
        count: 2,
        provisioningState: 'Succeeded',
      });
      const found = [created.body, read.body, updated.body, listed].flatMap((each) =>
        departures(schemas, schema, each),
      );
      expect(found.filter((each) => !UNPUBLISHED[apiVersion]?.test(each))).toEqual([]);
    }
    expect((await arm.get(`${poolPath('apps')}/upgradeProfiles/default`)).status).toBe(200);
    for (const { path } of kinds.toReversed()) {
      expect([(await arm.delete(path)).status, (await arm.get(path)).status]).toEqual([202, 404]);
    }
  },
);

test('with every field filled, GET then PUT on each version leaves the stored model unchanged', async () => {
  const arm = await armClient({ rules: Object.fromEntries(RULES.map(({ id }) => [id, false])) });
  for (const apiVersion of api.versions) {
    const schemas = schemasOf(apiVersion);
    expectSuccess(await arm.put(CLUSTER, filled(schemas, schemas.ManagedCluster), { apiVersion }));
  }
  const model = async () => {
    await arm.get(CLUSTER);
    const bodies = Object.values(arm.documents.get(CLUSTER.toLowerCase()).resources).map(({ body }) => body);
    return JSON.parse(JSON.stringify(bodies, (name, value) => (name === 'eTag' ? undefined : value)));
  };
  const before = await model();
  // One field that only old versions have, and one that only previews have.
  expect(before.find((body) => body.location).properties).toMatchObject({
    enablePodSecurityPolicy: true,
    guardrailsProfile: { version: 'version' },
  });

  for (const apiVersion of sampleOf(api.versions)) {
    for (const path of [CLUSTER, poolPath('name')]) {
      expectSuccess(await arm.put(path, (await arm.get(path, { apiVersion })).body, { apiVersion }));
    }
    expect(await model(), apiVersion).toEqual(before);
  }
});

test('a version past the newest echoes what it does not know, and only there', async () => {
  const arm = await armClient({ apiVersion: '2031-01-01' });
  const body = aCluster({ properties: { warpProfile: { factor: 9 } }, pool: { warpCore: true } });
  const echoed = { warpProfile: { factor: 9 }, agentPoolProfiles: [{ warpCore: true }] };
  expect((await arm.create(CLUSTER, body)).properties).toMatchObject(echoed);
  expect(arm.log.join('\n')).toContain('2031-01-01 is newer than any known');

  const known = await arm.create(CLUSTER, aCluster(), { apiVersion: '2025-10-01' });
  expect(JSON.stringify(known)).not.toMatch(/warp|\$unknown/);
  expect((await arm.get(CLUSTER)).body.properties).toMatchObject(echoed);
});

test('each version spells the sku and Defender in its own way', async () => {
  const arm = await armClient();
  const logAnalyticsWorkspaceResourceId = `${GROUP}/providers/Microsoft.OperationalInsights/workspaces/logs`;
  const securityProfile = { azureDefender: { enabled: true, logAnalyticsWorkspaceResourceId } };
  const body = aCluster({ sku: { name: 'Basic', tier: 'Paid' }, properties: { securityProfile } });
  expect(await arm.create(CLUSTER, body, { apiVersion: '2022-01-01' })).toMatchObject({
    sku: body.sku,
    properties: { securityProfile },
  });
  expect((await arm.get(CLUSTER)).body).toMatchObject({
    sku: { name: 'Base', tier: 'Standard' },
    properties: { securityProfile: { defender: { securityMonitoring: { enabled: true } } } },
  });
});
