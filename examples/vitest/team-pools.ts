// The code under test. It knows nothing of the emulator.
import type { AgentPool, ContainerServiceClient } from '@azure/arm-containerservice';

export interface Cluster {
  client: ContainerServiceClient;
  group: string;
  name: string;
}

/** In order of preference. */
const VM_SIZES = ['Standard_D4s_v5', 'Standard_D4s_v3'];

/** Gives a team nodes of its own, of the first VM size for which Azure has room. */
export async function addTeamPool(cluster: Cluster, team: string, overrides: AgentPool = {}): Promise<AgentPool> {
  const { client, group, name } = cluster;
  const pool = { mode: 'User', count: 2, nodeLabels: { team }, nodeTaints: [`team=${team}:NoSchedule`], ...overrides };
  for (const vmSize of VM_SIZES) {
    try {
      return await client.agentPools.createOrUpdate(group, name, team, { ...pool, vmSize });
    } catch (error) {
      // For an operation that fails after it began, the SDK has the code in the message only.
      if (!String(error).includes('AllocationFailed')) throw error;
      // The failed pool stays behind, and its size cannot be changed.
      await client.agentPools.delete(group, name, team);
    }
  }
  throw new Error(`Azure has no room for ${VM_SIZES.join(' or ')}.`);
}

/** Starts to scale a team's pool and does not wait for the nodes. A busy pool is left as it is. */
export async function requestNodes({ client, group, name }: Cluster, team: string, count: number) {
  const pool = await client.agentPools.get(group, name, team);
  if (!['Succeeded', 'Failed', 'Canceled'].includes(pool.provisioningState ?? '')) return 'busy';
  await client.agentPools.createOrUpdate(group, name, team, { ...pool, count }).submitted();
  return 'started';
}
