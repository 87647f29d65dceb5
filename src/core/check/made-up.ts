import { follow, isObject, sameText, type Json } from '../formats/json.js';
import { stepsOf } from '../formats/paths.js';
import type { RequestContext } from '../model/context.js';
import { ArmFailure } from '../model/errors.js';
import { ownerOf, type ResourceId } from '../model/ids.js';
import { textsIn } from '../model/secrets.js';
import { readsUnknown } from '../model/unknown-values.js';
import { CLUSTER_TYPE } from '../providers/aks/model/resources.js';
import { OF_THE_CLUSTER } from '../providers/deployments/dry-run/validate-resources.js';
import type { Rule, Violation } from '../rules/rule.js';
import { placeholderIn } from '../templates/index.js';
import { withoutPlaceholders, type IsPlaceholder } from './placeholders.js';

/** What a check has made up so far. */
export interface MadeUp {
  isPlaceholder: IsPlaceholder;
  /** Values that cannot carry a placeholder's mark, such as address ranges, and that code may copy into a request. */
  values: ReadonlySet<string>;
}

/** A made-up resource is in a made-up region, and what copies its location is too. */
export const COMPARES_REGIONS = /other-region$|^location-immutable$/;

/** These are too large to be the offending value, and may hold a placeholder beside the mistake. */
const WHOLE_PARTS = /^(properties(\.agentPoolProfiles(\[\d+\])?|\.networkProfile|\.addonProfiles(\.\w+)?)?)?$/;

const UNKNOWN_CLUSTER = { names: new Set(OF_THE_CLUSTER), holders: new Set<string>() };

const valueAt = (body: Json | undefined, path: string): Json | undefined =>
  stepsOf(path).reduce((value, name) => (Array.isArray(value) ? value[Number(name)] : follow(value, [name])), body);

/** A name is in the URL, and the node group's is made from the names there unless the request gives one. */
function offendingValue(path: string, body: Json | undefined, { id, name }: ResourceId): Json | undefined {
  if (path === 'name') return name;
  if (WHOLE_PARTS.test(path)) return undefined;
  return valueAt(body, path) ?? (path === 'properties.nodeResourceGroup' ? id : undefined);
}

function foundWithoutPlaceholders<Subject>(rule: Rule<Subject>, subject: Subject, context: RequestContext) {
  try {
    return rule.violations(subject, context).map(({ path }) => path);
  } catch (error) {
    // The rule cannot do without the made-up resource.
    if (error instanceof ArmFailure) return [];
    throw error;
  }
}

/** The violations that would be there whatever the real values of the placeholders are. */
export function certainOf<Subject>(
  found: Violation[],
  { rule, subject, body }: { rule: Rule<Subject>; subject: Subject; body: Json | undefined },
  { isPlaceholder, values }: MadeUp,
  context: RequestContext,
): Violation[] {
  const owner = ownerOf(context.target.resource);
  const isInMadeUpCluster = owner && sameText(owner.type, CLUSTER_TYPE) && isPlaceholder(context.state.get(owner));
  if (isInMadeUpCluster && readsUnknown(UNKNOWN_CLUSTER, subject, (each) => rule.violations(each, context))) return [];
  if (values.size > 0 && COMPARES_REGIONS.test(rule.id)) return [];

  const state = withoutPlaceholders(context.state, isPlaceholder);
  // A write over a made-up resource cannot be judged by what it changes.
  const isOverMadeUp = isObject(subject) && isPlaceholder(context.state.get(context.target.resource));
  const alone = isOverMadeUp ? { ...subject, previous: undefined, previousCluster: undefined } : subject;
  const stillFound = foundWithoutPlaceholders(rule, alone, { ...context, state });
  return found.filter(({ path, error }) => {
    const texts = textsIn(offendingValue(path ?? '', body, context.target.resource));
    const quoted = error.message.match(/\d+(\.\d+){3}(\/\d+)?/g) ?? [];
    return (
      stillFound.includes(path) && !placeholderIn(texts) && ![...texts, ...quoted].some((each) => values.has(each))
    );
  });
}
