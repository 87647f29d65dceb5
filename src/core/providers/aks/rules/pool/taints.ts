import type { RequestContext } from '../../../../model/context.js';
import type { Settings } from '../../../../model/settings.js';
import { defineRule } from '../../../../rules/define.js';
import { after, inVersion } from '../../../../rules/examples.js';
import { inForce } from '../../../../rules/rule.js';
import { aksIssue, github } from '../../../../rules/sources.js';
import { propertyChangeNotAllowed } from '../../model/errors.js';
import { isSpot } from '../../model/pool.js';
import type { PoolChange } from '../../model/resources.js';
import { addingPool, putCluster, putPool } from '../shared/examples.js';
import { POOL } from '../shared/subjects.js';

const TAINTS_IMMUTABLE = 'taints-immutable';
const TAINTS_MUTABLE_SINCE = '2022-03-01';

/** Unless the user gives a date or switches the rule, an API version from before 2022 gets the AKS of its own time. */
const followsApiVersion = ({ asOf, rules }: Settings) => asOf === undefined && rules[TAINTS_IMMUTABLE] === undefined;
const isBefore = (date: string, { settings, version, asOf }: RequestContext) =>
  followsApiVersion(settings) ? version.name < '2022' : asOf < date;

function isAllowedOnSystemPool(taint: string): boolean {
  const [key] = taint.split(/[=:]/);
  return taint === '' || key === 'CriticalAddonsOnly' || taint.endsWith(':PreferNoSchedule');
}

export const systemPoolRestrictedTaint = defineRule({
  id: 'system-pool-restricted-taint',
  on: POOL,
  code: 'SystemPoolHasRestrictedTaint',
  cause: 'A System pool gets a taint that is not CriticalAddonsOnly and whose effect is not PreferNoSchedule.',
  fix: 'Put the taint on a User pool, or use CriticalAddonsOnly=true:NoSchedule or the effect PreferNoSchedule.',
  since: '2021-09-28',
  sources: [aksIssue(2578), github('istio/istio.io/issues/16905')],
  observed: ['refusal', 'code', 'message'],
  examples: addingPool(
    { mode: 'System', nodeTaints: ['team=a:NoSchedule'] },
    { mode: 'System', nodeTaints: ['team=a:PreferNoSchedule'] },
  ),
  *check({ next, previous }, context) {
    if (next.mode !== 'System') return;
    // A pool that got its taints before the rule began must stay updatable.
    const existing = new Set(previous?.mode === 'System' ? previous.nodeTaints : []);
    if ((next.nodeTaints ?? []).every((taint) => existing.has(taint) || isAllowedOnSystemPool(taint))) return;
    const opening = isBefore('2021-10-08', context)
      ? 'Operation failed due to insufficient nodes for system pod scheduling. '
      : '';
    const message = `${opening}Placing custom taints on system pool is not supported(except 'CriticalAddonsOnly' taint or taint effect is 'PreferNoSchedule'). Please refer to https://aka.ms/aks/system-taints for detail`;
    yield { path: 'nodeTaints', target: 'agentPoolProfile.nodeTaints', message };
  },
});

/** AKS has shown one empty text for a pool without taints, and clients send that back. */
const withoutBlank = (taints: string[] = []) => new Set(taints.filter((taint) => taint !== ''));

function changesTaints({ via, sent, previous }: PoolChange): boolean {
  if (!previous) return false;
  // Left out means kept, but an agent-pool PUT without a Spot pool's own taint counted as removing it.
  const taints = sent.nodeTaints ?? (via === 'pool' && isSpot(previous) ? [] : previous.nodeTaints);
  const [before, wanted] = [withoutBlank(previous.nodeTaints), withoutBlank(taints)];
  return before.size !== wanted.size || [...wanted].some((taint) => !before.has(taint));
}

const changeTaint = putPool('apps', { nodeTaints: ['team=b:NoSchedule'] });

export const taintsImmutable = defineRule({
  id: TAINTS_IMMUTABLE,
  on: POOL,
  code: 'PropertyChangeNotAllowed',
  cause:
    'The taints of an existing pool are changed. Without an as-of date it applies to API versions from before 2022.',
  fix: `Replace the pool, or accept the change with "--rule ${TAINTS_IMMUTABLE}=off", as AKS does today. If neither that switch nor a date is set, an API version from 2022 on passes too.`,
  until: TAINTS_MUTABLE_SINCE,
  sources: [aksIssue(1402), github('pulumi/pulumi-azure-native/issues/959'), aksIssue(2870)],
  observed: ['refusal', 'code', 'message'],
  examples: after(
    [putCluster(), putPool('apps', { nodeTaints: ['team=a:NoSchedule'] })],
    inVersion('2021-05-01', changeTaint),
    changeTaint,
  ),
  applies: (context) => isBefore(TAINTS_MUTABLE_SINCE, context),
  *check(change) {
    if (changesTaints(change)) yield { path: 'nodeTaints', ...propertyChangeNotAllowed('properties.nodeTaints') };
  },
});

/** Tells a user who expected the refusal how to get it. */
export function noteAcceptedTaintChange(change: PoolChange, context: RequestContext): void {
  if (!followsApiVersion(context.settings) || inForce(taintsImmutable, context)) return;
  if (change.sent.nodeTaints === undefined || !changesTaints(change)) return;
  context.note(
    `The taints of pool ${change.name} changed, which AKS has allowed since ${TAINTS_MUTABLE_SINCE}. "--rule ${TAINTS_IMMUTABLE}=on" refuses it with PropertyChangeNotAllowed.`,
  );
}

/** One line for the start-up message. */
export function describeTaintsImmutable({ asOf, rules }: Settings): string {
  const subject = `Changing a pool's taints (rule ${TAINTS_IMMUTABLE})`;
  const isOn = rules[TAINTS_IMMUTABLE];
  if (isOn !== undefined) return `${subject} is ${isOn ? 'refused' : 'accepted'} on every API version.`;
  if (asOf) return `${subject} is ${asOf < TAINTS_MUTABLE_SINCE ? 'refused' : 'accepted'}, as on ${asOf}.`;
  return `${subject} is refused on API versions before 2022 and accepted on later ones.`;
}
