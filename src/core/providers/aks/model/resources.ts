import type * as Api from './api-types.generated.js';
import { sameText } from '../../../formats/json.js';
import type { Path, ValueAt } from '../../../formats/paths.js';
import type { ResourceId } from '../../../model/ids.js';
import type { Change } from '../../../model/resource-type.js';

export const AKS = 'Microsoft.ContainerService';
export const CLUSTER_TYPE = `${AKS}/managedClusters`;
export const POOL_TYPE = `${CLUSTER_TYPE}/agentPools`;

export const isClusterOrPool = ({ type }: { type: string }): boolean =>
  sameText(type, CLUSTER_TYPE) || sameText(type, POOL_TYPE);

// The types are the union of all API versions in openapi/. Decoding has checked each value against them.

export type Pool = ValueAt<Api.AgentPool, 'properties'> & {
  /** Properties for which AKS may have chosen another default than the emulator did. No reply shows this. */
  $guessed?: string[];
  /** It was created without a priority, which AKS tells from Regular although no reply does. */
  $lacksPriority?: boolean;
};
/** A pool as its cluster lists it. */
export type PoolProfile = Pool & { name?: string };
export type PoolResource = Omit<Api.AgentPool, 'properties'> & { properties: Pool };

export type ClusterProperties = Omit<ValueAt<Api.ManagedCluster, 'properties'>, 'agentPoolProfiles'> & {
  agentPoolProfiles?: PoolProfile[];
};
export type Cluster = Omit<Api.ManagedCluster, 'properties'> & { properties: ClusterProperties };
export type NetworkProfile = ValueAt<ClusterProperties, 'networkProfile'>;
export type Addon = ValueAt<ClusterProperties, 'addonProfiles'>[string];

/** Nodes of one size in a pool of type VirtualMachines. */
export type VmGroup = Scale<'manual'> & Scale<'autoscale'>;
type Scale<Kind extends string> = Extract<ValueAt<Pool, `virtualMachinesProfile.scale.${Kind}`>, unknown[]>[number];

/** What was sent may lack `properties`. */
export type ClusterChange = Omit<Change<Cluster>, 'sent'> & { sent: Partial<Cluster> };

/** A change to one pool, whether it came in an agent-pool PUT or in a cluster PUT. */
export interface PoolChange {
  name: string;
  via: 'pool' | 'cluster';
  /** Where the pool's properties are in the request body. */
  bodyPath: string;
  sent: Pool;
  next: Pool;
  previous?: Pool;
  clusterId: ResourceId;
  /** As it would be after the request, with all its pools. */
  cluster: Cluster;
  /** Only where the request also changes the cluster. */
  previousCluster?: Cluster;
}

/** Where a pool, or one of its properties, is in the body of a cluster PUT. */
export const poolBodyPath = (index: number, path?: Path<PoolProfile>): string =>
  `properties.agentPoolProfiles[${index}]${path ? `.${path}` : ''}`;
