import { own, sameText } from '../../formats/json.js';
import { parseId } from '../../model/ids.js';
import type { Provider } from '../../model/provider.js';
import { clusterActionRoutes } from './actions/cluster.js';
import { commandRoutes } from './actions/commands.js';
import { poolActionRoutes } from './actions/pool.js';
import { checkAksOperation } from './api-versions/availability.js';
import { coreUsageRoutes } from './catalog/core-usage.js';
import { versionCatalogRoutes } from './catalog/version-catalog.js';
import { childRoutes, childTypes } from './children/types.js';
import { connectivityRoutes } from './cluster/connectivity.js';
import { credentialRoutes } from './cluster/credentials.js';
import { clusterType } from './cluster/resource-type.js';
import { AKS, CLUSTER_TYPE, isClusterOrPool } from './model/resources.js';
import { nodeGroupContents } from './node-group/contents.js';
import { machineRoutes, machineType } from './nodes/machines.js';
import { OPERATION_FAULTS } from './operations/faults.js';
import { operationRoutes } from './operations/routes.js';
import { poolType } from './pool/resource-type.js';
import { aksRules } from './rules/index.js';
import { checkRetirement } from './rules/upgrades/api-versions.js';
import { snapshotTypes } from './snapshots/resource-types.js';

export const aks: Provider = {
  types: [clusterType, poolType, machineType, ...childTypes, ...snapshotTypes],
  routes: {
    ...clusterActionRoutes,
    ...poolActionRoutes,
    ...commandRoutes,
    ...machineRoutes,
    ...childRoutes,
    ...credentialRoutes,
    ...connectivityRoutes,
    ...versionCatalogRoutes,
    ...coreUsageRoutes,
    ...operationRoutes,
  },
  rules: aksRules,
  neverGeneric: [AKS],
  ownApi: {
    namespace: AKS,
    version: (name, { api }) => api.version(name),
    checkOperation(context) {
      checkAksOperation(context);
      checkRetirement(context);
    },
  },
  derivedResourcesIn: (group, context) =>
    group.hidden?.manager === undefined ? [] : nodeGroupContents(group, context),
  derivedNamespaces: ['Microsoft.Compute', 'Microsoft.ManagedIdentity', 'Microsoft.Network'],
  operationFault: (name, id, context) => (isClusterOrPool(id) ? OPERATION_FAULTS[name](id, context) : undefined),
  snapshotProblem({ id, body }, { key, resources }) {
    const named = JSON.stringify(id);
    if (sameText(parseId(key).type, CLUSTER_TYPE) && !own(resources, key)) return `the cluster of ${named} is missing`;
    return isClusterOrPool(parseId(id)) && !body.properties ? `${named} has no properties` : undefined;
  },
};
