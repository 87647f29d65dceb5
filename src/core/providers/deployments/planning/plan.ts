import { ArmFailure } from '../../../model/errors.js';
import { parseId } from '../../../model/ids.js';
import { sameText, type Json } from '../../../formats/json.js';
import { evaluate, isPlaceholder, TemplateError, type Scope } from '../../../templates/index.js';
import { requiredTextOf, resourceIdOf, textOf } from './address.js';
import { masked } from '../../../model/secrets.js';
import { asArmError, detailOf, invalid } from '../model/errors.js';
import { ARM_LIMITS } from '../model/limits.js';
import type { Step } from '../model/deployment.js';
import { stepFinder } from '../model/names.js';
import { optionsOf } from '../template/options.js';
import { isUnknown } from '../evaluation/placeholders.js';
import { loopFunctionsOf, scopeOf } from '../evaluation/scope.js';
import { isInCheck, type Session } from '../model/session.js';
import { asObject, asText, checkLimit, field, outermost, type Declaration } from '../template/sections.js';

const UNNAMED = { action: 'Skipped', id: '', apiVersion: '' } as const;

/** Undefined if it depends on a placeholder. */
export function copyCountOf(session: Session, copy: Json, scope: Scope, place: string): number | undefined {
  const written = evaluate(field(asObject(copy, place), 'count') ?? null, scope, `${place}.count`);
  if (isUnknown(session, written, `${place}.count`, 'the loop is empty')) return undefined;
  const count = typeof written === 'string' && /^\d+$/.test(written) ? Number(written) : written;
  if (typeof count === 'number' && Number.isInteger(count) && count >= 0 && count <= ARM_LIMITS.copies) return count;
  throw invalid(`${place}.count`, `The copy count must be an integer from 0 to ${ARM_LIMITS.copies}.`);
}

/** Undefined if it depends on a placeholder. */
export function conditionOf(session: Session, owner: Json, scope: Scope, place: string): boolean | undefined {
  const condition = evaluate(field(owner, 'condition') ?? true, scope, `${place}.condition`);
  if (typeof condition === 'boolean') return condition;
  if (typeof condition === 'string' && /^(true|false)$/i.test(condition)) return sameText(condition, 'true');
  if (isUnknown(session, condition, `${place}.condition`, 'it counts as false')) return undefined;
  throw invalid(`${place}.condition`, 'The condition must be a boolean.');
}

/** A placeholder is never empty, but the real value may be. So a check does not trust a false condition that has read one. */
function certainConditionOf(session: Session, owner: Json, scope: Scope, place: string): boolean | undefined {
  const read: Json[] = [];
  function lookup(name: string): ReturnType<Scope['lookup']> {
    const found = scope.lookup(name);
    if (!found) return undefined;
    return (args) => {
      const value = found(args);
      read.push(value);
      return value;
    };
  }
  const condition = conditionOf(session, owner, { ...scope, lookup }, place);
  return condition === false && read.some(isPlaceholder) ? undefined : condition;
}

/** The index of each copy of a resource, or `[undefined]` if it has no loop. Undefined if they are not known. */
function copyIndexesOf(session: Session, declaration: Declaration): (number | undefined)[] | undefined {
  if (declaration.parent && field(declaration.source, 'copy') !== undefined) {
    throw invalid(
      `${declaration.place}.copy`,
      'Copying nested resources is not supported. Declare it at the top level.',
    );
  }
  const { source, place } = outermost(declaration);
  const copy = field(source, 'copy');
  if (copy === undefined) return [undefined];
  const length = copyCountOf(session, copy, scopeOf(session), `${place}.copy`);
  asText(field(copy, 'name'), `${place}.copy.name`);
  return length === undefined ? undefined : Array.from({ length }, (_, index) => index);
}

function stepOf(session: Session, declaration: Declaration, scope: Scope): Omit<Step, 'dependsOn' | 'status'> {
  const condition = (isInCheck(session) ? certainConditionOf : conditionOf)(
    session,
    declaration.source,
    scope,
    declaration.place,
  );
  if (condition) {
    return {
      action: field(declaration.source, 'existing') === true ? 'Existing' : 'Create',
      id: resourceIdOf(declaration, scope),
      apiVersion: requiredTextOf(declaration, 'apiVersion', scope),
      ...optionsOf(declaration),
    };
  }
  try {
    return {
      action: 'Skipped',
      id: resourceIdOf(declaration, scope),
      apiVersion: textOf(declaration, 'apiVersion', scope) ?? '',
      ...(condition === undefined && { isUndecided: true }),
    };
  } catch (error) {
    // A skipped resource need not have a valid name: it often comes from the parameter that is empty to skip it.
    if (error instanceof TemplateError || error instanceof ArmFailure)
      return { ...UNNAMED, ...(condition === undefined && { isUndecided: true }) };
    throw error;
  }
}

function plannedStepOf(session: Session, declaration: Declaration, scope: Scope): Omit<Step, 'dependsOn'> {
  if (!isInCheck(session)) return { ...stepOf(session, declaration, scope), status: 'Waiting' };
  const { place } = declaration;
  try {
    return { ...stepOf(session, declaration, scope), status: 'Waiting', place };
  } catch (thrown) {
    return { ...UNNAMED, ...failureOf(session, thrown), place };
  }
}

/** How a step ends that cannot even be planned. */
export const failureOf = ({ memory }: Session, thrown: unknown): Pick<Step, 'status' | 'error'> => ({
  status: 'Failed',
  error: masked(detailOf(asArmError(thrown)), memory.secrets),
});

/** A check must know of the loops that may have rounds in Azure, and have none here. */
const undecidedLoop = ({ place }: Declaration): Step => ({
  ...UNNAMED,
  ...{ place, isUndecided: true, dependsOn: [], status: 'Waiting' },
});

/** In a serial loop, the steps of the previous batch, for which this copy must wait. */
function earlierBatchOf(
  session: Session,
  { source, place }: Declaration,
  copyIndex: number,
  position: number,
): number[] {
  const setting = (name: string) =>
    evaluate(field(field(source, 'copy'), name) ?? null, scopeOf(session), `${place}.copy.${name}`);
  const mode = asText(setting('mode') ?? 'parallel', `${place}.copy.mode`);
  if (sameText(mode, 'parallel')) return [];
  if (!sameText(mode, 'serial')) throw invalid(`${place}.copy.mode`, "The mode must be 'serial' or 'parallel'.");
  const size = setting('batchSize') ?? 1;
  if (typeof size !== 'number' || !Number.isInteger(size) || size < 1)
    throw invalid(`${place}.copy.batchSize`, 'The batch size must be a positive integer.');
  const batchStart = position - (copyIndex % size);
  return copyIndex < size ? [] : Array.from({ length: size }, (_, back) => batchStart - back - 1);
}

/** Unrolls the loops, and works out each resource's id and what it says it depends on. */
export function planSteps(session: Session): Step[] {
  const { declarations } = session.template();
  const copies = declarations.map((declaration) => copyIndexesOf(session, declaration));
  checkLimit(copies.flatMap((each) => each ?? []).length, 'resources');
  const planned = declarations
    .flatMap((declaration, at) => (copies[at] ?? []).map((copyIndex) => ({ declaration, at, copyIndex })))
    .map(({ declaration, at, copyIndex }, position) => {
      const scope = scopeOf(session, { local: loopFunctionsOf(declaration, copyIndex) });
      const dependsOn = copyIndex === undefined ? [] : earlierBatchOf(session, declaration, copyIndex, position);
      const step: Step = { ...plannedStepOf(session, declaration, scope), declaration: at, copyIndex, dependsOn };
      return { step, declaration, scope };
    });
  const steps = planned.map(({ step }) => step);
  const find = stepFinder(steps, declarations);
  const hasUnnamed = steps.some(({ id }) => !id);
  const deployed = new Set<string>();

  for (const [position, { step, declaration, scope }] of planned.entries()) {
    if (step.action === 'Skipped') continue;
    const { key } = parseId(step.id);
    if (step.action === 'Create' && deployed.has(key)) {
      throw invalid(declaration.place, `The resource '${step.id}' is defined multiple times in a template.`);
    }
    if (step.action === 'Create') deployed.add(key);
    const place = `${declaration.place}.dependsOn`;
    const names = [evaluate(field(declaration.source, 'dependsOn') ?? [], scope, place)].flat(2);
    const named = [...new Set(names)].flatMap((name) => {
      const text = asText(name, place);
      const found = find(text) ?? (hasUnnamed ? [] : undefined);
      if (!found) throw invalid(place, `The resource '${text}' is not defined in the template.`);
      // If the resource shares this name with another, it depends on the other one, not on itself.
      return found.length > 1 ? found.filter((each) => each !== position) : found;
    });
    step.dependsOn = [...new Set([...step.dependsOn, ...named])];
  }
  return isInCheck(session) ? [...steps, ...declarations.filter((_, at) => !copies[at]).map(undecidedLoop)] : steps;
}

export function refuseCycles(steps: readonly Step[]): void {
  const visits = new Map<Step, 'open' | 'done'>();
  function visit(step: Step | undefined): void {
    if (!step || visits.get(step) === 'done') return;
    if (visits.has(step)) throw invalid('resources', `Circular dependency detected on resource: '${step.id}'.`);
    visits.set(step, 'open');
    for (const position of step.dependsOn) visit(steps[position]);
    visits.set(step, 'done');
  }
  for (const step of steps) visit(step);
}
