import { compareText, fingerprint, typeName } from '../values.js';
import type { FunctionCall, FunctionTable } from './function-call.js';

function compare(call: FunctionCall): number {
  const [left, right] = [call.value(0), call.value(1)];
  if (typeof left === 'number' && typeof right === 'number') return left - right;
  if (typeof left === 'string' && typeof right === 'string') return compareText(left, right);
  return call.fail(
    `expects two numbers or two strings. The provided values are of types '${typeName(left)}' and '${typeName(right)}'`,
  );
}

export const comparisonFunctions: FunctionTable = {
  equals: { arity: [2, 2], compares: true, run: (call) => fingerprint(call.value(0)) === fingerprint(call.value(1)) },
  less: { arity: [2, 2], compares: true, run: (call) => compare(call) < 0 },
  lessOrEquals: { arity: [2, 2], compares: true, run: (call) => compare(call) <= 0 },
  greater: { arity: [2, 2], compares: true, run: (call) => compare(call) > 0 },
  greaterOrEquals: { arity: [2, 2], compares: true, run: (call) => compare(call) >= 0 },
};
