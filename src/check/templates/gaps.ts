import { isOfAks, type Write } from '../../core/check/inspection.js';
import type { ErrorBody } from '../../core/formats/error-body.js';
import { asText, isObject, sameText, type Json } from '../../core/formats/json.js';
import { CLUSTER_TYPE } from '../../core/providers/aks/model/resources.js';
import { DEPLOYMENT_TYPE, SCRIPT_TYPE, type ErrorDetail } from '../../core/providers/deployments/model/deployment.js';
import { VALIDATION_FAILED } from '../../core/providers/deployments/model/errors.js';
import { field } from '../../core/providers/deployments/template/sections.js';
import { isExpression, isPlaceholder, placeholderIn } from '../../core/templates/index.js';
import type { Traced } from './trace.js';

/** Something that was not deployed as Azure would deploy it. */
export interface Gap {
  /** Follows the resource's name. */
  text: string;
  /** Whether the check cannot pass with it. */
  isProblem: boolean;
  /** Where in the declaration the cause is. */
  property?: string;
}

const resourcesOf = (owner: Json | undefined): (Json | undefined)[] => {
  const resources = field(owner, 'resources');
  return Array.isArray(resources) ? resources : isObject(resources) ? Object.values(resources) : [];
};

/** Whether a declaration is of AKS, or deploys a template that may have one. */
function mayDeployAks(json: Json | undefined): boolean {
  if (json === undefined) return true;
  if (field(json, 'existing') === true) return false;
  const type = asText(field(json, 'type'));
  if (isExpression(type) || isOfAks({ type }) || sameText(type, 'agentPools')) return true;
  if (!sameText(type, DEPLOYMENT_TYPE)) return false;
  const template = field(field(json, 'properties'), 'template');
  return !isObject(template) || resourcesOf(template).some(mayDeployAks);
}

export function describeError(error: ErrorDetail | ErrorBody): string {
  const [inner] = error.details ?? [];
  return inner ? describeError(inner) : `(${error.code ?? ''}) ${error.message ?? ''}`;
}

/** A loop over a placeholder gives an empty list, and `properties` that are one are not sent. */
export function hasUnknownPools({ id, step, json }: Traced, writes: Write[]): boolean {
  if (!isOfAks(id) || step.action !== 'Create') return false;
  const declared = field(json, 'properties');
  const loops = [field(declared, 'copy') ?? []].flat();
  const isLoop = loops.some((loop) => sameText(asText(field(loop, 'name')), 'agentPoolProfiles'));
  return writes.some(({ id: { key }, body }) => {
    if (key !== id.key) return false;
    const properties = field(body, 'properties');
    if (properties === undefined) return typeof declared === 'string';
    const pools = sameText(id.type, CLUSTER_TYPE) ? field(properties, 'agentPoolProfiles') : undefined;
    return [pools].flat().some(isPlaceholder) || (isLoop && Array.isArray(pools) && pools.length === 0);
  });
}

export function gapOf(traced: Traced, writes: Write[]): Gap | undefined {
  const { step, id, json } = traced;
  const { error, place = '' } = step;
  const hidesAks = (step.action !== 'Existing' && isOfAks(id)) || mayDeployAks(json);
  if (error) {
    const cause = describeError(error);
    // Azure refuses a whole template for a mistake that shows before anything is deployed.
    const isInvalid = error.message.startsWith(VALIDATION_FAILED) && !placeholderIn(cause);
    const property = error.target?.startsWith(`${place}.`) ? error.target.slice(place.length + 1) : undefined;
    const outcome = hidesAks ? 'could not be deployed, so it was not checked' : 'could not be deployed';
    return { text: `${outcome}: ${cause}`, isProblem: hidesAks || isInvalid, property };
  }
  if (step.isUndecided) {
    return { text: 'was left out, because its condition or its loop depends on a placeholder.', isProblem: hidesAks };
  }
  if (hasUnknownPools(traced, writes)) {
    return { text: 'was not checked, because its properties or its pools are not known.', isProblem: true };
  }
  if (step.action === 'Create' && sameText(id.type, SCRIPT_TYPE)) {
    return { text: 'is a deployment script, and was not run.', isProblem: false };
  }
  return undefined;
}
