import { isObject, type Json } from '../../formats/json.js';
import { checkSize, spend, spendOnSearch } from '../budget.js';
import { entriesOf, fingerprint, member, toText } from '../values.js';
import type { FunctionCall, FunctionTable } from './function-call.js';
import { mergeObjects } from './objects.js';
import { foldCase } from './strings.js';

const MAX_RANGE_COUNT = 10_000;
const MAX_RANGE_END = 2 ** 31 - 1;

const isArray = (value: Json): value is Json[] => Array.isArray(value);
const isScalar = (value: Json) => typeof value !== 'object' || value === null;
const distinct = (items: Json[]): Json[] => [...new Map(items.map((item) => [fingerprint(item), item])).values()];

function lengthOf(call: FunctionCall): number {
  const value = call.value(0);
  if (typeof value === 'string' || Array.isArray(value)) return value.length;
  if (!isObject(value)) return call.wrongType(0, 'an array, an object or a string');
  const { length } = entriesOf(value);
  spend(call.scope.budget, length);
  return length;
}

function concat(call: FunctionCall): Json {
  const values = call.values();
  if (values.length > 0 && values.every(isArray)) return values.flat();
  if (!values.every(isScalar)) call.fail('expects its parameters to be all arrays or all strings');
  const texts = values.map(toText);
  checkSize(texts.reduce((total, text) => total + text.length, 0));
  return texts.join('');
}

function contains(call: FunctionCall): boolean {
  const [container, item] = [call.value(0), call.value(1)];
  if (Array.isArray(container)) return container.map(fingerprint).includes(fingerprint(item));
  if (!isScalar(item)) call.wrongType(1, 'a string or an integer');
  if (isObject(container)) return member(container, toText(item)) !== undefined;
  if (typeof container !== 'string') return call.wrongType(0, 'an array, an object or a string');
  spendOnSearch(call.scope.budget, container, toText(item));
  return container.includes(toText(item));
}

function search(call: FunctionCall, method: 'indexOf' | 'lastIndexOf'): number {
  const within = call.sequence(0);
  if (typeof within !== 'string') return within.map(fingerprint)[method](fingerprint(call.value(1)));
  const wanted = call.string(1);
  spendOnSearch(call.scope.budget, within, wanted);
  return foldCase(within)[method](foldCase(wanted));
}

function end(call: FunctionCall, index: 0 | -1): Json {
  const sequence = call.sequence(0);
  return sequence.at(index) ?? (typeof sequence === 'string' ? '' : null);
}

function range(call: FunctionCall): Json {
  const [start, count] = [call.integer(0), call.integer(1)];
  if (count < 0 || count > MAX_RANGE_COUNT) call.fail(`expects a count from 0 to ${MAX_RANGE_COUNT}`);
  if (start + count > MAX_RANGE_END) call.fail(`expects start and count to add up to at most ${MAX_RANGE_END}`);
  return Array.from({ length: count }, (_, index) => start + index);
}

const MIXED_KINDS = 'expects its parameters to be all arrays or all objects';

function union(call: FunctionCall): Json {
  const values = call.values().filter((value) => value !== null);
  if (values.every(isObject)) return mergeObjects(values, 'deep');
  return values.every(isArray) ? distinct(values.flat()) : call.fail(MIXED_KINDS);
}

function common<T extends Json>([first = [], ...others]: T[][]): T[] {
  return others.reduce((kept, other) => {
    const present = new Set(other.map(fingerprint));
    return kept.filter((item) => present.has(fingerprint(item)));
  }, first);
}

function intersection(call: FunctionCall): Json {
  const values = call.values();
  if (values.every(isObject)) return Object.fromEntries(common(values.map(entriesOf)));
  return values.every(isArray) ? common(values.map(distinct)) : call.fail(MIXED_KINDS);
}

/** The functions of arrays, many of which also take strings or objects. */
export const collectionFunctions: FunctionTable = {
  array: { arity: [1, 1], cheap: true, run: (call) => (isArray(call.value(0)) ? call.value(0) : call.values()) },
  createArray: { arity: [0, Infinity], cheap: true, run: (call) => call.values() },
  range: { arity: [2, 2], run: range },
  length: { arity: [1, 1], keepsPlaceholder: true, cheap: true, run: lengthOf },
  empty: { arity: [1, 1], cheap: true, run: (call) => call.value(0) === null || lengthOf(call) === 0 },
  first: { arity: [1, 1], keepsPlaceholder: true, cheap: true, run: (call) => end(call, 0) },
  last: { arity: [1, 1], keepsPlaceholder: true, cheap: true, run: (call) => end(call, -1) },
  skip: { arity: [2, 2], keepsPlaceholder: true, run: (call) => call.sequence(0).slice(Math.max(call.integer(1), 0)) },
  take: {
    arity: [2, 2],
    keepsPlaceholder: true,
    run: (call) => call.sequence(0).slice(0, Math.max(call.integer(1), 0)),
  },
  concat: { arity: [0, Infinity], run: concat },
  contains: { arity: [2, 2], compares: true, run: contains },
  indexOf: { arity: [2, 2], run: (call) => search(call, 'indexOf') },
  lastIndexOf: { arity: [2, 2], run: (call) => search(call, 'lastIndexOf') },
  distinct: { arity: [1, 1], run: (call) => distinct(call.array(0)) },
  union: { arity: [2, Infinity], run: union },
  intersection: { arity: [2, Infinity], run: intersection },
  flatten: {
    arity: [1, 1],
    run: (call) => (call.array(0).every(isArray) ? call.array(0).flat() : call.fail('expects an array of arrays')),
  },
};
