import { own, sameText, type Json } from '../../../formats/json.js';
import { evaluate, type Scope } from '../../../templates/index.js';
import { invalid, lostInRestart } from '../model/errors.js';
import { OWN_LIMITS } from '../model/limits.js';
import { loopNameOf } from '../model/names.js';
import { resourceFunction } from './references.js';
import { isInCheck, type Session } from '../model/session.js';
import { scopeFunction } from './scope-functions.js';
import { asArray, asText, field, outermost, type Declaration, type Entry, type Section } from '../template/sections.js';
import { checkValue } from '../template/types.js';

type TemplateFunction = (args: Json[]) => Json;

/** Which functions an expression may use depends on where in the template it is. */
interface ScopeOptions {
  /** Functions that exist only in this place, or mean something else in it, by lower-cased name. */
  local?: Record<string, TemplateFunction>;
  /** Whether `reference` and `list*` may be used. */
  readsResources?: boolean;
  /** The variables and user functions that are being evaluated, to detect recursion. */
  stack?: readonly string[];
}

const LOCAL_ONLY = ['copyindex', 'newguid', 'utcnow', 'target'];

export const notExpectedHere = (name: string) => (): never => {
  throw invalid(undefined, `The template function '${name}' is not expected at this location.`);
};

export function scopeOf(session: Session, { local, readsResources, stack = [] }: ScopeOptions = {}): Scope {
  function lookup(name: string): TemplateFunction | undefined {
    const localFunction = own(local, name);
    if (localFunction) return localFunction;
    if (name === 'parameters') return ([key]) => parameter(session, key);
    if (name === 'variables') return ([key]) => variable(session, key, stack);
    if (LOCAL_ONLY.includes(name)) return notExpectedHere(name);
    const defined = session.template().functions.get(name);
    if (defined) return (args) => callUserFunction(session, defined, args, stack);
    const reading = resourceFunction(name, session);
    if (reading) return readsResources ? reading : notExpectedHere(name);
    return scopeFunction(name, session);
  }
  const { subscription, group } = session.target;
  return {
    lookup,
    subscriptionId: subscription,
    ...(group && { resourceGroup: group }),
    budget: session.budget,
    avoidsGuesses: isInCheck(session),
  };
}

/** Provides `copyIndex` for one iteration of a resource's or an output's loop. */
export const loopFunctions = (loopName: string, index: number): Record<string, TemplateFunction> => ({
  copyindex(args) {
    const [name, offset = 0] = typeof args[0] === 'string' ? args : [loopName, ...args];
    if (typeof name !== 'string' || !sameText(name, loopName)) {
      throw invalid(
        undefined,
        `The function 'copyIndex' names ${JSON.stringify(name)}, which is not a loop around it.`,
      );
    }
    if (typeof offset !== 'number') throw invalid(undefined, `The offset of 'copyIndex' must be an integer.`);
    return index + offset;
  },
});

/** Provides `copyIndex` if the resource, or the one that it is nested in, has a loop. */
export const loopFunctionsOf = (declaration: Declaration, copyIndex: number | undefined) =>
  copyIndex === undefined ? {} : loopFunctions(loopNameOf(outermost(declaration)) ?? '', copyIndex);

export function entryOf<Value>(section: Section<Value>, key: Json | undefined, kind: string): Entry<Value> {
  if (typeof key !== 'string') throw invalid(undefined, `The name of a ${kind} must be a string.`);
  const entry = section.get(key.toLowerCase());
  if (!entry) throw invalid(undefined, `The template ${kind} '${key}' is not found.`);
  return entry;
}

function parameter({ template, run, memory }: Session, key: Json | undefined): Json {
  const { name } = entryOf(template().parameters, key, 'parameter');
  const value = own(Object.hasOwn(run.values, name.toLowerCase()) ? run.values : memory.values, name.toLowerCase());
  if (value === undefined) throw lostInRestart(`the parameter '${name}'`);
  return value;
}

function variable(session: Session, key: Json | undefined, stack: readonly string[]): Json {
  const { name, place, value } = entryOf(session.template().variables, key, 'variable');
  const known = session.variables.get(name);
  if (known !== undefined) return known;
  const frame = `variables('${name}')`;
  if (stack.includes(frame)) throw invalid(place, `The template variable '${name}' refers to itself.`);
  const evaluated = evaluate(value.source, scopeOf(session, { stack: [...stack, frame] }), place);
  const result = value.isLoop ? (field(evaluated, name) ?? []) : evaluated;
  session.variables.set(name, result);
  return result;
}

function callUserFunction(
  session: Session,
  { name, place, value }: Entry,
  args: Json[],
  stack: readonly string[],
): Json {
  const template = session.template();
  if (stack.filter((frame) => template.functions.has(frame)).length >= OWN_LIMITS.userFunctionCalls) {
    throw invalid(place, `User functions call each other more than ${OWN_LIMITS.userFunctionCalls} levels deep.`);
  }
  const declared = asArray(field(value, 'parameters') ?? [], `${place}.parameters`);
  if (args.length !== declared.length) {
    throw invalid(undefined, `The function '${name}' takes ${declared.length} argument(s), but got ${args.length}.`);
  }
  const given = new Map(
    declared.map((schema, index) => {
      const at = `${place}.parameters[${index}]`;
      const entry = { name: asText(field(schema, 'name'), `${at}.name`), place: at, value: args[index] ?? null };
      checkValue(entry.value, schema, template, at);
      return [entry.name.toLowerCase(), entry];
    }),
  );
  const local = { parameters: ([key]: Json[]) => entryOf(given, key, 'parameter').value };
  const scope = scopeOf(session, { local, stack: [...stack, name.toLowerCase()] });
  const result = evaluate(field(field(value, 'output'), 'value') ?? null, scope, `${place}.output.value`);
  checkValue(result, field(value, 'output'), template, `${place}.output`);
  return result;
}
