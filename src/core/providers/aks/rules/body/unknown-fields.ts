import { getAt } from '../../../../formats/json.js';
import type { SubmittedBody } from '../../../../model/resource-type.js';
import { isEnvelopeMember } from '../../../../pipeline/body.js';
import { defineRule, type Finding } from '../../../../rules/define.js';
import { after, inVersion } from '../../../../rules/examples.js';
import { aksIssue, github } from '../../../../rules/sources.js';
import { isMisspelt } from '../../../../schema/misspelling.js';
import { poolsOf } from '../../model/cluster.js';
import { unmarshalOpening } from '../../model/errors.js';
import { isClusterOrPool, poolBodyPath, type Pool } from '../../model/resources.js';
import { putCluster, putPool } from '../shared/examples.js';
import { BODY } from '../shared/subjects.js';

/** AKS's replies have these although the published schemas do not, so it can read them too. */
const UNPUBLISHED = new Set([
  'properties.aadProfile.adminUsers',
  'properties.controlPlanePluginProfiles',
  'properties.networkProfile.advancedNetworking.security.advancedNetworkPolicies',
]);

/** Outside `properties` it is ARM that decides what a member may hold. */
function isTolerated(path: string): boolean {
  const [top = ''] = path.split('.');
  return top === 'properties' ? UNPUBLISHED.has(path) : isEnvelopeMember(top);
}

const unknownPropertiesOf = ({ type, decoded }: SubmittedBody) =>
  isClusterOrPool(type) ? decoded.unknown.filter(({ path }) => !isTolerated(path)) : [];

function unknownField({ type }: SubmittedBody, { name, path }: { name: string; path: string }): Finding {
  return {
    bodyPath: path,
    message: `${unmarshalOpening(type.type)}: json: unknown field ${JSON.stringify(name)} Check that the field is in the right location, is spelled correctly, and is supported in the API version. Visit aka.ms/aks/apiversions for more API version information..`,
  };
}

const SPEC_ISSUE = github('Azure/azure-rest-api-specs/issues/40740');
const REPORTS = [aksIssue(4060), github('microsoft/azure_arc/issues/2899'), SPEC_ISSUE];
const SSH_ACCESS = 'securityProfile.sshAccess';

// These examples are wrong on purpose, so their types are not checked.
const withStorageProfile = putCluster({ pool: { storageProfile: 'ManagedDisks' } as Pool });
const onFutureVersion = (pool: object) => inVersion('2099-01-01', putPool('apps', pool));
const withSshAccess = putPool('apps', { securityProfile: { sshAccess: 'LocalUser' } });

export const unknownFieldRules = [
  defineRule({
    id: 'unmarshal-unknown-field',
    on: BODY,
    code: 'UnmarshalError',
    cause: 'A cluster or pool has a property that the API version does not define. Older versions ignore it.',
    fix: 'Check its spelling and its place, remove it, or use an API version that has it.',
    versions: '2024-01-01.. 2024-01-02-preview..',
    observed: ['refusal', 'code', 'message'],
    examples: after([], withStorageProfile, inVersion('2023-11-01', withStorageProfile)),
    sources: REPORTS,
    *check(submitted, { version }) {
      // An aliased or future version may have properties that we cannot know of.
      if (version.kind !== 'published') return;
      for (const property of unknownPropertiesOf(submitted)) yield unknownField(submitted, property);
    },
  }),
  defineRule({
    id: 'unmarshal-misspelt-field',
    on: BODY,
    code: 'UnmarshalError',
    cause:
      'On an API version later than any known, a cluster or pool has a property that is a letter or two from a known one.',
    fix: 'Check its spelling. If the property is really new, switch this rule off.',
    observed: ['refusal', 'code', 'message'],
    examples: after([putCluster()], onFutureVersion({ nodeTaint: [] }), onFutureVersion({ nodeTaints: [] })),
    sources: REPORTS,
    *check(submitted, { version }) {
      if (version.kind !== 'future') return;
      for (const each of unknownPropertiesOf(submitted)) if (isMisspelt(each)) yield unknownField(submitted, each);
    },
  }),
  defineRule({
    id: 'ssh-access-not-served',
    on: BODY,
    code: 'UnmarshalError',
    cause: `A pool has ${SSH_ACCESS}, which this API version publishes but AKS does not know.`,
    fix: 'Remove it, or use a preview API version.',
    versions: '2025-10-01',
    observed: ['refusal', 'code', 'message'],
    examples: after([putCluster()], withSshAccess, inVersion('2025-10-02-preview', withSshAccess)),
    sources: [SPEC_ISSUE, github('Azure/terraform-azurerm-avm-res-containerservice-managedcluster/pull/176')],
    *check(submitted) {
      const { body } = submitted.decoded;
      const listed = poolsOf(body).map((pool, index) => ({ at: poolBodyPath(index), pool }));
      for (const { at, pool } of [...listed, { at: 'properties', pool: body.properties as Pool | undefined }]) {
        if (getAt(pool, SSH_ACCESS)) yield unknownField(submitted, { name: 'sshAccess', path: `${at}.${SSH_ACCESS}` });
      }
    },
  }),
];
