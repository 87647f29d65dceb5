import type { Json } from '../formats/json.js';
import { access } from './access.js';
import { descend, spend, spendOn, withinLimits } from './budget.js';
import { TemplateError } from './error.js';
import { FunctionCall, type Bindings, type BuiltIn } from './functions/function-call.js';
import { builtIns } from './functions/index.js';
import type { Expression } from './parser.js';
import { isPlaceholder } from './placeholder.js';
import type { Scope } from './scope.js';

export function interpret(expression: Expression, scope: Scope, bindings?: Bindings): Json {
  if (expression.kind === 'literal') return expression.value;
  return descend(scope.budget, () => {
    if (expression.kind === 'call') return withinLimits(invoke(expression, scope, bindings));
    spend(scope.budget, expression.keys.length);
    const target = interpret(expression.target, scope, bindings);
    const keys = expression.keys.map((key) => interpret(key, scope, bindings));
    return access(target, keys, scope.budget);
  });
}

function invoke({ name, spelling, args }: Expression & { kind: 'call' }, scope: Scope, bindings: Bindings): Json {
  spend(scope.budget, args.length);
  const supplied = scope.lookup(name);
  if (supplied) return supplied(args.map((arg) => interpret(arg, scope, bindings)));

  const builtIn = builtIns.get(name);
  if (!builtIn) throw new TemplateError(`The template function '${spelling}' is not valid.`);
  const call = new FunctionCall(builtIn.name, args, scope, bindings, interpret);
  call.expectCount(...builtIn.arity);
  try {
    return runBuiltIn(builtIn, call);
  } catch (error) {
    const placeholder = call.placeholderThatCaused(error);
    if (placeholder) return placeholder;
    throw error;
  }
}

function runBuiltIn(builtIn: BuiltIn, call: FunctionCall): Json {
  const { scope } = call;
  if (builtIn.lazy) return builtIn.run(call);
  const values = call.values();
  if (builtIn.keepsPlaceholder && isPlaceholder(values[0])) return call.value(0);
  const unknown = builtIn.compares && scope.avoidsGuesses ? unknownOperandOf(values) : undefined;
  if (unknown) return unknown;
  if (builtIn.cheap) return builtIn.run(call);
  for (const value of values) spendOn(scope.budget, value);
  const result = builtIn.run(call);
  spendOn(scope.budget, result);
  return result;
}

/** A placeholder stands for a value that is there, so its comparison with null or the empty text is no guess. */
const unknownOperandOf = (values: Json[]) =>
  values.includes(null) || values.includes('') ? undefined : values.find(isPlaceholder);
