import { parseId } from '../arm/ids.js';
import type { Routes } from '../arm/resource-type.js';
import { DEFAULT_SUBSCRIPTION_ID, TENANT_ID } from '../arm/settings.js';
import { locationsBody } from '../catalog/regions.js';

/** Any GUID is a subscription; there is nothing to create. */
const subscription = (subscriptionId: string) => ({
  id: `/subscriptions/${subscriptionId}`,
  authorizationSource: 'RoleBased',
  managedByTenants: [],
  subscriptionId,
  tenantId: TENANT_ID,
  displayName: 'aks-emulator',
  state: 'Enabled',
  subscriptionPolicies: {
    locationPlacementId: 'Public_2014-09-01',
    quotaId: 'PayAsYouGo_2014-09-01',
    spendingLimit: 'Off',
  },
});

const TENANT = {
  id: `/tenants/${TENANT_ID}`,
  tenantId: TENANT_ID,
  displayName: 'aks-emulator',
  tenantCategory: 'Home',
};

export const subscriptionRoutes: Routes = {
  'GET tenants': () => ({ status: 200, body: { value: [TENANT] } }),
  'GET subscriptions': ({ state }) => {
    const inUse = state.subscriptionKeys().map((key) => parseId(key).name);
    return { status: 200, body: { value: [...new Set([DEFAULT_SUBSCRIPTION_ID, ...inUse])].map(subscription) } };
  },
  'GET subscriptions/{}': ({ target }) => ({ status: 200, body: subscription(target.resource.name) }),
  'GET subscriptions/{}/locations': ({ target, catalog }) => ({
    status: 200,
    body: locationsBody(catalog.regions, target.resource.name),
  }),
};
