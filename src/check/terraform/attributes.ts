import { own, ownInAnyCase, sameText } from '../../core/formats/json.js';
import { stepsOf } from '../../core/formats/paths.js';
import type { ResourceId } from '../../core/model/ids.js';
import { POOL_TYPE } from '../../core/providers/aks/model/resources.js';
import { AZURERM_NAMES, MAINTENANCE_BLOCKS } from './azurerm-names.js';
import type { Member } from './syntax/model.js';

/** A request of a Terraform resource: for the resource itself, or for a child such as its first pool. */
export interface Sent {
  id: ResourceId;
  isChild: boolean;
  /** As a path into the request body. */
  property?: string;
}

/** The other blocks that can be repeated are sets, which the provider sends in an order of its own. */
const ORDERED_BLOCKS = ['allowed_host_ports'];

const isIndex = (step = '') => /^\d+$/.test(step);

/** What is left of a name without the words that the API and azurerm add differently. */
const stemOf = (name: string) =>
  name
    .toLowerCase()
    .replace(/[_-]/g, '')
    .replace(/^enable(?!d$)|(?<=.)(enabled|profile|config|(resource)?ids?)$/g, '');

/** A `dynamic` block counts as the block that it makes. In JSON its label is a key. */
function membersOf({ members }: Member): (Member & { isDynamic?: boolean })[] {
  const made = (block: Member, name: string) => ({
    ...{ ...block, name, isDynamic: true },
    members: block.members.filter((each) => each.name === 'content').flatMap((content) => content.members),
  });
  return members.flatMap((member) => {
    if (member.name !== 'dynamic') return member;
    const [label] = member.labels;
    return label === undefined ? member.members.map((each) => made(each, each.name)) : made(member, label);
  });
}

/** Follows names that are azurerm's own, and then the rest of the API's path. */
function inPlace(holder: Member, [name, ...inner]: string[], rest: string[]): Member {
  if (!name) return inAzurerm(holder, rest);
  const candidates = membersOf(holder).filter((member) => member.name === name);
  const index = inner.length === 0 && isIndex(rest[0]) ? Number(rest[0]) : undefined;
  const results = candidates.map((member) => inPlace(member, inner, index === undefined ? rest : rest.slice(1)));
  if (results.length <= 1) return results[0] ?? holder;
  const isOrdered = ORDERED_BLOCKS.includes(name) && !candidates.some(({ isDynamic }) => isDynamic);
  if (isOrdered && index !== undefined) return results[index] ?? holder;
  // Which of several blocks was sent cannot be told, unless only one of them has the attribute.
  const [only, other] = results.filter((result, at) => result !== candidates[at]);
  return only && !other ? only : holder;
}

/** Takes the longest start of the path that the table has, or else matches the first step by its words. */
function inAzurerm(holder: Member, steps: string[]): Member {
  const [first] = steps;
  if (first === undefined) return holder;
  const placesFor = (length: number) => ownInAnyCase(AZURERM_NAMES, steps.slice(0, length).join('.'));
  const length = steps.findLastIndex((_, index) => placesFor(index + 1)) + 1 || 1;
  const alike = membersOf(holder).flatMap(({ name }) => (stemOf(name) === stemOf(first) ? name : []));
  const results = (placesFor(length) ?? alike)
    .map((place) => inPlace(holder, place.split('.'), steps.slice(length)))
    .filter((found) => found !== holder);
  return results.find(({ valueStart }) => valueStart !== undefined) ?? results[0] ?? holder;
}

/** azapi's body has the API's own names. JSON's lists of objects have no items, but the members of all of them. */
function inBody(holder: Member, [step, ...rest]: string[]): Member {
  const [member, other] = holder.members.filter(({ name }) => sameText(name, step));
  if (!member && isIndex(step) && !isIndex(holder.members[0]?.name)) return inBody(holder, rest);
  return member && !other ? inBody(member, rest) : holder;
}

function inAzapi(block: Member, steps: string[]): Member {
  if (steps[0] === 'apiVersion') return inBody(block, ['type']);
  const bodies = block.members.filter(({ name }) => name === 'body' || name === 'sensitive_body');
  const inBodies = bodies.map((body) => inBody(body, steps)).filter((found) => !bodies.includes(found));
  const exact = inBodies.find(({ name }) => sameText(name, steps.at(-1))) ?? inBodies[0];
  if (exact || steps.length === 0) return exact ?? block;
  const beside = ['name', 'location', 'tags', 'identity'].includes(steps[0] ?? '') ? inAzurerm(block, steps) : block;
  return beside === block ? (bodies[0] ?? block) : beside;
}

/** The attribute of a resource block that gives a property, or else the innermost block around where it would be. */
export function attributeFor(block: Member, { id, isChild, property = '' }: Sent): Member {
  if (block.labels[0]?.startsWith('azapi_')) return isChild ? block : inAzapi(block, stepsOf(property));
  const steps = stepsOf(property.replace(/agentPoolProfiles\[[1-9]\d*\]/, 'otherPool'));
  if (!isChild) return inAzurerm(block, steps);
  const holder = sameText(id.type, POOL_TYPE) ? 'default_node_pool' : own(MAINTENANCE_BLOCKS, id.name.toLowerCase());
  return holder === undefined ? block : inPlace(block, [holder], steps);
}
