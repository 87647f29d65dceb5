import { describe, expect, test, vi } from 'vitest';
import { MemoryState } from '../../../src/core/model/state.js';
import { advance, handle } from '../../../src/core/services/resource-manager/dispatch.js';
import { RULES } from '../../../src/core/services/resource-manager/registry.js';
import { loadApi } from '../../../src/assets/openapi.js';
import { loadCatalog } from '../../../src/assets/catalog.js';
import { aCluster, aPool, CLUSTER, GROUP, poolPath, SUBSCRIPTION } from '../../support/arm.js';
import { sampleOf } from '../../support/sample.js';

// The core shares documents, reply bodies and memoised values between requests. That is sound only while nothing
// changes them, so here they are frozen: a change throws.

function frozen(value) {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return value;
  Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}

/** The core without HTTP, so that a test sees the very objects that it returns. */
function frozenCore() {
  const state = new MemoryState();
  const settings = { pace: 'instant', rules: {} };
  const environment = {
    now: 1.8e12,
    settings,
    api: loadApi(),
    catalog: loadCatalog(),
    caPem: '',
    newSecret: () => 'secret',
  };
  const apply = (changes) => changes?.forEach((document, key) => state.set(key, frozen(document)));

  function send(method, path, body, { apiVersion = '2025-10-01', headers = {} } = {}) {
    for (let due = state.firstDue(environment.now); due; due = state.firstDue(environment.now)) {
      apply(advance(state, due, environment, (line) => expect(line).not.toContain('a bug in it')));
    }
    const request = {
      method,
      url: `${path}?api-version=${apiVersion}`,
      headers: { authorization: 'Bearer test', ...headers },
      body: body ? JSON.stringify(body).replaceAll('{group}', GROUP) : '',
      origin: 'https://localhost',
    };
    const { reply, changes } = handle(state, request, environment);
    apply(changes);
    return frozen(reply);
  }
  send('PUT', GROUP, { location: 'eastus' });
  return { state, environment, send, get: (path, options) => send('GET', path, undefined, options).body };
}

function withCluster() {
  const core = frozenCore();
  core.send('PUT', CLUSTER, aCluster());
  return core;
}

describe('a repeated GET', () => {
  test('follows a write to the cluster, to a pool, and the end of an operation', () => {
    const { get, send, environment } = withCluster();
    get(CLUSTER);
    send('PATCH', CLUSTER, { tags: { team: 'a' } });
    expect(get(CLUSTER).tags).toEqual({ team: 'a' });

    const states = () => get(CLUSTER).properties.agentPoolProfiles.map((pool) => pool.provisioningState);
    send('PUT', poolPath('apps'), { properties: aPool() }, { headers: { 'x-emulator-pace': '5s' } });
    expect(states()).toEqual(['Succeeded', 'Creating']);
    environment.now += 5000;
    expect(states()).toEqual(['Succeeded', 'Succeeded']);
    send('DELETE', CLUSTER);
    expect(send('GET', CLUSTER).status).toBe(404);
  });

  test('tells resources, api-versions and dates apart', () => {
    const { get } = withCluster();
    const balancerOn = (date) =>
      get(CLUSTER, { headers: { 'x-emulator-as-of': date } }).properties.networkProfile.loadBalancerSku;
    expect([get(CLUSTER).name, get(poolPath('system')).name]).toEqual(['c1', 'system']);
    expect([get(CLUSTER).sku.name, get(CLUSTER, { apiVersion: '2021-05-01' }).sku.name]).toEqual(['Base', 'Basic']);
    expect([balancerOn('2024-01-01'), balancerOn('2025-01-01')]).toEqual(['Standard', 'standard']);
  });
});

test('no example of a rule changes a document or a reply in place', () => {
  for (const { setup, request } of sampleOf(RULES).map(({ examples }) => examples.accepted)) {
    const { state, send } = frozenCore();
    for (const { method, path, body, ...options } of [...setup, request]) {
      expect(send(method, GROUP + path, body, options).status).toBeLessThan(300);
    }
    for (const { resources } of state.documents()) for (const { id } of Object.values(resources)) send('GET', id);
  }
});

test('a deployment and its what-if leave the replies that they read alone', () => {
  const { get, send } = withCluster();
  const cluster = `reference('${CLUSTER}', '2025-10-01', 'Full')`;
  const template = {
    $schema: 'https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#',
    contentVersion: '1.0.0.0',
    resources: [
      {
        type: 'Microsoft.ContainerService/managedClusters/agentPools',
        apiVersion: '2025-10-01',
        name: 'c1/system',
        properties: { count: 2, upgradeSettings: `[${cluster}.properties.agentPoolProfiles[0].upgradeSettings]` },
      },
    ],
    outputs: {
      all: { type: 'object', value: `[union(${cluster}, createObject('properties', createObject('a', 1)))]` },
    },
  };
  const deployment = `${GROUP}/providers/Microsoft.Resources/deployments/d`;
  const body = { properties: { mode: 'Incremental', template } };
  get(CLUSTER);
  get(poolPath('system'));

  expect(send('POST', `${deployment}/whatIf`, body).status).toBeLessThan(300);
  send('PUT', deployment, body);
  expect(get(deployment).properties.provisioningState).toBe('Succeeded');
});

test('a node resource group can be read while a pool names a subnet in it', () => {
  const { get, send } = frozenCore();
  const nodeGroup = `${SUBSCRIPTION}/resourceGroups/MC_demo_c1_eastus`;
  const vnetSubnetID = `${nodeGroup}/providers/Microsoft.Network/virtualNetworks/net/subnets/nodes`;
  send('PUT', CLUSTER, aCluster({ pool: { vnetSubnetID } }));
  expect(get(`${nodeGroup}/resources`).value.map(({ type }) => type)).toContain(
    'Microsoft.Compute/virtualMachineScaleSets',
  );
});

test('many writes to one cluster leave only its latest operations behind', () => {
  const { state, send } = withCluster();
  const ids = Array.from({ length: 60 }, () => {
    const link = send('PUT', CLUSTER, aCluster()).headers['Azure-AsyncOperation'];
    return /operations\/([^?]+)/.exec(link)[1];
  });
  expect(state.document(CLUSTER.toLowerCase()).operations.map(({ id }) => id)).toEqual(ids.slice(-26));
});

describe('a write does not look through other clusters', () => {
  const NETWORK = `${GROUP}/providers/Microsoft.Network/virtualNetworks/net`;
  const inSubnet = (name, count = 1) => aCluster({ pool: { count, vnetSubnetID: `${NETWORK}/subnets/${name}` } });

  function withSubnets() {
    const core = frozenCore();
    const subnets = ['a', 'b'].map((name, at) => ({ name, properties: { addressPrefix: `10.1.${at}.0/28` } }));
    core.send('PUT', NETWORK, { location: 'eastus', properties: { subnets } });
    return core;
  }

  test('when it creates, updates or deletes one, also in a subnet', () => {
    const { state, send } = withSubnets();
    const listed = vi.spyOn(state, 'documentsIn');
    const statuses = [inSubnet('a'), inSubnet('a', 2)].map((body) => send('PUT', CLUSTER, body).status);
    expect([...statuses, send('DELETE', CLUSTER).status, send('GET', CLUSTER).status]).toEqual([201, 200, 202, 404]);
    expect(listed.mock.calls.filter(([scope]) => !scope.includes('/mc_'))).toEqual([]);
  });

  test('and still counts those that come to and leave its subnet', () => {
    const { send } = withSubnets();
    expect(send('PUT', CLUSTER, inSubnet('a', 8)).status).toBe(201);
    expect(send('PUT', `${CLUSTER}b`, inSubnet('b', 8)).status).toBe(201);
    expect(send('PUT', `${CLUSTER}c`, inSubnet('A', 4)).refusal.rule).toBe('subnet-too-small');
    send('DELETE', CLUSTER);
    expect(send('PUT', `${CLUSTER}c`, inSubnet('A', 4)).status).toBe(201);
  });
});
