import { expect } from 'vitest';
import {
  azClient,
  azTest,
  copyOfTerraformExample,
  emulatorForTest,
  terraformClient,
  terraformTest,
} from './clients.js';

const CREATE_CLUSTER = 'aks create -g demo -n c1 --no-ssh-key';

azTest('az rides out two throttle faults', async () => {
  const emulator = await emulatorForTest();
  const az = azClient(emulator.env);
  await az.ok('group create -n demo -l eastus');
  const creation = { method: 'PUT', path: '**/managedClusters/c1' };
  await emulator.addFault({ fault: 'throttle', times: 2, ...creation });

  expect((await az.json(CREATE_CLUSTER)).provisioningState).toBe('Succeeded');

  const throttled = { status: 429, fault: 'throttle' };
  expect(await emulator.getRequests(creation)).toMatchObject([throttled, throttled, { status: 201 }]);
});

terraformTest('Terraform reports a pool that fails to allocate, asks for an import, and then succeeds', async () => {
  const emulator = await emulatorForTest({ faults: [{ fault: 'allocation-failed', path: '**/agentPools/work' }] });
  const terraform = terraformClient(emulator.env, copyOfTerraformExample());
  await terraform.ok('init');

  expect(await terraform.refused('apply -auto-approve')).toContain('AllocationFailed');
  const [{ path: poolId }] = await emulator.getRequests({ fault: 'allocation-failed' });
  const poolState = async () => {
    const url = `${emulator.url.replace('https:', 'http:')}${poolId}?api-version=2025-10-01`;
    const reply = await fetch(url, { headers: { authorization: 'Bearer test' } });
    return (await reply.json()).properties.provisioningState;
  };
  expect(await poolState()).toBe('Failed');

  expect(await terraform.refused('apply -auto-approve')).toMatch(/already exists.*needs to be imported/s);
  await terraform.ok(`import azurerm_kubernetes_cluster_node_pool.work ${poolId}`);

  // The provider does not look at provisioningState, so it takes a change to make it write the pool again.
  expect(await terraform.ok('apply -auto-approve -var pool_taints=[]')).toContain('0 added, 1 changed, 0 destroyed');
  expect(await poolState()).toBe('Succeeded');
});

azTest('a second write is refused during a paused operation, and goes through after it', async () => {
  const emulator = await emulatorForTest({ pace: 'manual' });
  const az = azClient(emulator.env);
  await az.ok('group create -n demo -l eastus');
  await az.ok(`${CREATE_CLUSTER} --no-wait`);
  await emulator.advanceClock(3600);
  const scaleTo = (count: number) => `aks nodepool scale -g demo --cluster-name c1 -n nodepool1 -c ${count} --no-wait`;

  await az.ok(scaleTo(4));
  expect(await az.refused(scaleTo(5))).toMatch(/\(OperationNotAllowed\) .*in.progress/);

  await emulator.advanceClock(3600);
  await az.ok(scaleTo(5));
  await emulator.advanceClock(3600);
  expect(await az.json('aks nodepool show -g demo --cluster-name c1 -n nodepool1')).toMatchObject({
    provisioningState: 'Succeeded',
    count: 5,
  });
});
