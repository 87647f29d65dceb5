import { ArmFailure, providerError } from '../../model/errors.js';
import { NOWHERE } from '../../model/hosts.js';
import { parseId } from '../../model/ids.js';
import type { Routes } from '../../model/resource-type.js';
import { getAt, withAt, type JsonObject } from '../../formats/json.js';
import { keysRoute } from '../generic/list-keys.js';
import { storedType, storedOnly } from '../generic/stored-type.js';
import { importImage, REGISTRY_TYPE } from './registry-images.js';

/** Azure enables these by default. Without the first, az 2.74 crashes in `acr repository`. */
const ENABLED_POLICIES = ['azureADAuthenticationAsArmPolicy', 'exportPolicy'];

const withPolicies = (stored: JsonObject) =>
  ENABLED_POLICIES.map((name) => `properties.policies.${name}.status`).reduce(
    (body, path) => withAt(body, path, getAt(body, path) ?? 'enabled'),
    stored,
  );

export const registryTypes = [
  storedType({
    type: REGISTRY_TYPE,
    isTracked: true,
    defaults: {
      'properties.adminUserEnabled': false,
      'properties.anonymousPullEnabled': false,
      'properties.dataEndpointEnabled': false,
      'properties.publicNetworkAccess': 'Enabled',
      'properties.networkRuleBypassOptions': 'AzureServices',
      'properties.zoneRedundancy': 'Disabled',
    },
    generated: { 'sku.tier': ({ body }) => getAt(body, 'sku.name') },
    // Worked out on each read, because earlier releases stored a real registry's address, and no policies.
    read: ({ id, body }) =>
      withAt(withPolicies(body), 'properties.loginServer', `${parseId(id).name.toLowerCase()}.${NOWHERE}`),
  }),
  // Clients treat a 200 from this DELETE as an error, so it has to be a long-running operation.
  storedOnly({ type: `${REGISTRY_TYPE}/cacheRules`, lifecycle: { delete: { during: 'Deleting', seconds: 5 } } }),
];

const listCredentials = keysRoute((key, { id, body }) => {
  const { name } = parseId(id);
  if (getAt(body, 'properties.adminUserEnabled') !== true) {
    const message = `The admin user of the registry '${name}' is disabled.`;
    throw new ArmFailure(providerError(400, 'UnAuthorizedForCredentialOperations', message));
  }
  return { username: name, passwords: ['password', 'password2'].map((each) => ({ name: each, value: key(each) })) };
});

export const registryRoutes: Routes = {
  [`POST ${REGISTRY_TYPE}/{}/listCredentials`]: listCredentials,
  [`POST ${REGISTRY_TYPE}/{}/importImage`]: importImage,
};
