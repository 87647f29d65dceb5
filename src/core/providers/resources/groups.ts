import type { StoredResource } from '../../model/document.js';
import { ArmFailure, armError } from '../../model/errors.js';
import { GROUP_TYPE, parseId } from '../../model/ids.js';
import type { Handler, ResourceType, Routes } from '../../model/resource-type.js';
import { remove } from '../../pipeline/act.js';
import { page } from '../../pipeline/list.js';
import { operationResult } from '../../pipeline/poll.js';
import { render, requireResource } from '../../pipeline/read.js';
import { filtered } from './resource-filter.js';
import { checkEnvelope } from '../generic/as-sent.js';

/** The words about characters are ARM's (https://github.com/Azure/azure-cli/issues/14481). The others are ours. */
function problemOfName(name: string): string | undefined {
  const invalid = name.replace(/[\p{L}\p{Nd}_.()-]/gu, '');
  if (invalid) {
    return `has these invalid characters: '${invalid}'. The name can only be a letter, digit, '-', '.', '(', ')' or '_'.`;
  }
  return /^.{0,89}[^.]$/u.test(name)
    ? undefined
    : 'is invalid. It takes up to 90 characters, and cannot end in a period.';
}

export const groupType: ResourceType = {
  type: GROUP_TYPE,
  isTracked: true,
  lifecycle: { delete: { during: 'Deleting', seconds: 200 } },
  prepare({ id, next, previous }) {
    checkEnvelope(next);
    const problem = previous ? undefined : problemOfName(id.name);
    if (problem) {
      const message = `The provided resource group name '${id.name}' ${problem}`;
      throw new ArmFailure(armError(400, 'InvalidResourceGroup', message));
    }
    next.managedBy ??= previous?.managedBy;
    next.properties = { provisioningState: 'Succeeded' };
  },
};

const listGroups: Handler = (context) => {
  const groups = () => filtered(context.state.groupsIn(context.target.resource), context);
  return page(groups, (group) => render(groupType, group, context), context);
};

function summaryOf({ id, body: { location, tags, sku, kind, identity, managedBy, zones } }: StoredResource) {
  const { name, type } = parseId(id);
  return { id, name, type, location, sku, kind, identity, managedBy, zones, tags };
}

const listResources: Handler = (context) => {
  // ARM lists only the resources that have a location.
  const tracked = () =>
    context.state.resourcesIn(context.target.resource).filter(({ body }) => body.location !== undefined);
  return page(() => filtered(tracked(), context), summaryOf, context);
};

export const groupRoutes: Routes = {
  'GET subscriptions/{}/resourceGroups': listGroups,
  'DELETE subscriptions/{}/resourceGroups/{}': (context) => {
    // Deleting a missing resource succeeds, but deleting a missing group is an error.
    requireResource(context.target.resource, context);
    return remove(groupType, context);
  },
  'GET subscriptions/{}/resources': listResources,
  'GET subscriptions/{}/resourceGroups/{}/resources': listResources,
  'GET subscriptions/{}/operationresults/{}': operationResult(200),
};
