import { asText, getAt, isEmpty, isObject, sameText, setAt, type JsonObject } from '../formats/json.js';
import { shortList } from '../formats/lists.js';
import { environmentOf, type Environment, type OperationContext, type RequestContext } from '../model/context.js';
import type { Document } from '../model/document.js';
import { ArmFailure } from '../model/errors.js';
import { encodePath, groupOf, isGroup, parseId, parsePath, type ResourceId } from '../model/ids.js';
import { SettingError } from '../model/settings.js';
import { MemoryState, type State } from '../model/state.js';
import { spelledAsStored } from '../pipeline/put.js';
import { CLUSTER_TYPE, POOL_TYPE, type Cluster } from '../providers/aks/model/resources.js';
import { operationContextOf } from '../services/resource-manager/dispatch.js';
import { findRoute } from '../services/resource-manager/registry.js';
import { isPreview } from '../schema/span.js';
import { withEmulatedHosts } from './addresses.js';
import { bodyOf } from './bodies.js';
import { completeCluster, completePool } from './clusters.js';
import type { SeedEntry } from './entries.js';
import { placeholderBody } from './placeholders.js';
import { storeAsItIs } from './store.js';
import { recordSubscriptions } from './subscriptions.js';

const DEFAULT_LOCATION = 'eastus';

interface Resource {
  id: ResourceId;
  body: JsonObject;
}

interface Seeding {
  /** By the key of its id. */
  given: Map<string, Resource>;
  /** By the key of a group, the location of the first resource in it that has one. */
  locations: Map<string, string>;
  /** By the key of a user-assigned identity, the ids that the resources which use it show. */
  identities: Map<string, JsonObject>;
  /** Adds a subject to the warning with this text. */
  warn: (text: string, subject: string) => void;
}

const isCluster = ({ type }: ResourceId) => sameText(type, CLUSTER_TYPE);
const isSubscription = ({ parent }: ResourceId) => parent?.key === '';
const labelOf = ({ id, name }: ResourceId) => `${id.split('/').at(-2) ?? ''}/${name}`;

/** Returns the documents with the entries' resources added, and warnings about what is not as in Azure. */
export function withEntries(documents: readonly Document[], entries: SeedEntry[], environment: Environment) {
  const state = new MemoryState();
  for (const document of documents) state.set(document.key, document);
  const subjects = new Map<string, Set<string>>();
  const warn = (text: string, subject: string) => subjects.set(text, (subjects.get(text) ?? new Set()).add(subject));
  const seeding: Seeding = { given: new Map(), locations: new Map(), identities: new Map(), warn };

  /** Each resource gets a draft of its own, because a look-up in a draft costs as much as its changes. */
  function step(id: ResourceId, work: (context: RequestContext) => void): void {
    const context = contextFor(id, state, environment);
    try {
      work(context);
    } catch (error) {
      // No schema describes most types, so a hook can meet a value of any form.
      const cause = error instanceof ArmFailure ? error.message : 'A property has a form that Azure never gives it.';
      throw new SettingError(`The seed's ${JSON.stringify(id.id)} cannot be used. ${cause}`);
    }
    for (const [key, document] of context.state.changes) state.set(key, document);
  }

  for (const entry of entries) step(entry.id, (context) => read(entry, seeding, context));
  // Clusters come before the other resources, because what is in a node resource group depends on them.
  const rankOf = ({ id }: Resource) => (isGroup(id) ? 0 : isCluster(id) ? 1 : id.key.split('/').length);
  const resources = [...seeding.given.values()];
  for (const { id } of resources.toSorted((a, b) => rankOf(a) - rankOf(b))) {
    step(id, (context) => add(id, seeding, context));
  }
  const ids = resources.map(({ id }) => id);
  step(parseId(''), (context) => recordSubscriptions([...ids.filter(isCluster), ...ids], context));
  return {
    documents: state.documents(),
    warnings: [...subjects].map(([text, all]) => `${text}: ${shortList([...all])}.`),
  };
}

/** Makes up a resource that a request needs, and its missing parents. Returns false if its type cannot be seeded. */
export function addPlaceholder(id: ResourceId, context: OperationContext): boolean {
  const own = contextFor(id, context.state, environmentOf(context));
  if (isLeftOut(own)) return false;
  add(id, { given: new Map(), locations: new Map(), identities: new Map(), warn: () => undefined }, own);
  context.state.apply(own.state.changes);
  return true;
}

function contextFor(id: ResourceId, state: State, environment: Environment): RequestContext {
  const name = environment.api.versions.findLast((each) => !isPreview(each)) ?? '';
  const url = encodePath(id.id);
  return Object.assign(operationContextOf(state, environment), {
    request: { method: 'PUT', url, headers: {}, body: '', origin: '' },
    target: parsePath(url),
    warnings: [],
    query: new Map<string, string>(),
    version: { name, servedAs: name, kind: 'published' as const },
  });
}

/** What was written after the fact, such as a deployment, or what the emulator has no routes for. */
const isLeftOut = ({ target }: RequestContext) =>
  /^Microsoft\.(Resources|Features)$/i.test(target.namespace) || !findRoute('GET', target);

function read(entry: SeedEntry, { given, locations, identities, warn }: Seeding, context: RequestContext): void {
  const { id } = entry;
  if (isLeftOut(context)) {
    warn('These were left out, because their types cannot be seeded', labelOf(id));
    return;
  }
  const { body, unplaced } = bodyOf(entry, context);
  for (const path of unplaced) warn(`These properties of ${labelOf(id)} are not known, and were left out`, path);
  // A resource may be in several outputs, such as a list without properties and a `show`.
  const earlier = given.get(id.key);
  const isLess = isEmpty(body.properties) && !isEmpty(earlier?.body.properties);
  const merged = isLess ? { ...body, ...earlier?.body } : { ...earlier?.body, ...body };
  given.set(id.key, { id: earlier?.id ?? id, body: merged });

  const location = asText(body.location);
  for (const key of location && location !== 'global' ? [groupOf(id)?.key ?? '', ''] : []) {
    if (!locations.has(key)) locations.set(key, location);
  }
  const assigned = getAt(body, 'identity.userAssignedIdentities');
  for (const [resourceId, ids] of Object.entries(isObject(assigned) ? assigned : {})) {
    if (isObject(ids)) identities.set(parseId(resourceId).key, ids);
  }
  const kubelet = getAt(body, 'properties.identityProfile.kubeletidentity');
  if (!isObject(kubelet)) return;
  identities.set(parseId(asText(kubelet.resourceId)).key, {
    clientId: kubelet.clientId,
    principalId: kubelet.objectId,
  });
}

function addParent({ parent }: ResourceId, seeding: Seeding, context: RequestContext): void {
  if (!parent || isSubscription(parent) || context.state.get(parent)) return;
  if (context.typeOf(parent.type).isImplicit?.(context)) addParent(parent, seeding, context);
  else add(parent, seeding, context);
}

function locationFor(id: ResourceId, { locations }: Seeding, { state, catalog, typeOf }: RequestContext) {
  if (!typeOf(id.type).isTracked && !catalog.providers.facts(id.type)?.location) return undefined;
  const above = id.parent && state.get(id.parent)?.body.location;
  return above ?? locations.get(id.key) ?? locations.get('') ?? DEFAULT_LOCATION;
}

function add(asked: ResourceId, seeding: Seeding, context: RequestContext): void {
  if (isSubscription(asked)) return;
  addParent(asked, seeding, context);
  const { state } = context;
  const { warn, identities } = seeding;
  const given = seeding.given.get(asked.key)?.body ?? {};
  const isWhole = isGroup(asked) ? given.location !== undefined : !isEmpty(given.properties);
  const existing = state.get(asked);
  if (existing && !isWhole) return;

  const id = existing ? parseId(existing.id) : spelledAsStored(asked, context);
  const group = groupOf(id);
  if (group && state.get(group)?.hidden?.manager && /\/virtualMachineScaleSets$/i.test(id.type)) {
    warn(
      "These were left out, because the emulator makes its own scale set for each of a cluster's pools",
      labelOf(id),
    );
    return;
  }
  if (!isWhole) warn('These have placeholder values, because the seed does not give their properties', labelOf(id));
  const placeholder = isWhole ? {} : { properties: identities.get(id.key), ...placeholderBody(id, context) };
  const { properties, ...envelope } = given;
  const body: JsonObject = withEmulatedHosts({
    location: locationFor(id, seeding, context),
    ...placeholder,
    ...envelope,
    ...(isWhole && { properties }),
  });

  const about = (text: string) => warn(`This ${text}`, labelOf(id));
  if (isCluster(id)) completeCluster(id, body as Cluster, about, context);
  else if (sameText(id.type, POOL_TYPE)) completePool(body.properties as JsonObject, about);
  else setAt(body, 'properties.provisioningState', undefined);
  storeAsItIs(id, body, isWhole, context);
}
