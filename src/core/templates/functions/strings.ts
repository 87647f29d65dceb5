import { checkSize, spend, spendOnSearch } from '../budget.js';
import { isInteger, toText } from '../values.js';
import type { FunctionCall, FunctionTable } from './function-call.js';

const COMPARISONS_PER_SPLIT_STEP = 16;

/** Like .NET, it never changes the length of the text: 'ß' stays as it is, and does not become 'SS'. */
const changeCase = (text: string, change: (text: string) => string): string =>
  text.replace(/[ -~]+|[^]/gu, (part) => (change(part).length === part.length ? change(part) : part));

export const foldCase = (text: string): string => changeCase(text, (part) => part.toUpperCase());

function joinWithinLimit(parts: string[], separator: string): string {
  checkSize(parts.reduce((total, part) => total + part.length, separator.length * (parts.length - 1)));
  return parts.join(separator);
}

function padLeft(call: FunctionCall): string {
  const value = call.value(0);
  const text = isInteger(value) ? String(value) : call.string(0);
  const width = call.integer(1);
  const padding = call.count > 2 ? toText(call.value(2)) : ' ';
  if (width < 0) call.fail('expects a total length that is not negative');
  if (padding.length !== 1) call.fail('expects a single padding character');
  checkSize(width);
  return text.padStart(width, padding);
}

function replace(call: FunctionCall): string {
  const old = call.string(1) || call.fail('cannot replace an empty string');
  spendOnSearch(call.scope.budget, call.string(0), old);
  return joinWithinLimit(call.string(0).split(old), call.string(2));
}

function split(call: FunctionCall): string[] {
  const text = call.string(0);
  const given = [call.sequence(1)].flat();
  if (!given.every((item) => typeof item === 'string')) return call.wrongType(1, 'a string or an array of strings');
  const delimiters = given.filter((delimiter) => delimiter !== '');
  spend(call.scope.budget, Math.floor((text.length * delimiters.join('').length) / COMPARISONS_PER_SPLIT_STEP));
  const parts: string[] = [];
  let start = 0;
  for (let at = 0; at < text.length;) {
    const found = delimiters.find((delimiter) => text.startsWith(delimiter, at));
    if (found) parts.push(text.slice(start, at));
    at += found?.length ?? 1;
    if (found) start = at;
  }
  return [...parts, text.slice(start)];
}

function substring(call: FunctionCall): string {
  const text = call.string(0);
  const start = call.count > 1 ? call.integer(1) : 0;
  const length = call.count > 2 ? call.integer(2) : text.length - start;
  if (start >= 0 && length >= 0 && start + length <= text.length) return text.slice(start, start + length);
  return call.fail(
    `has invalid parameters. The index and length parameters must refer to a location within the string. The index parameter: '${start}', the length parameter: '${length}', the length of the string parameter: '${text.length}'`,
  );
}

/** Matches a pattern in which `*` stands for any run of characters. */
function like(call: FunctionCall): boolean {
  const text = foldCase(call.string(0));
  const [head = '', ...middle] = foldCase(call.string(1)).split('*');
  const tail = middle.pop();
  if (tail === undefined) return text === head;
  let position = head.length;
  for (const part of middle) {
    spendOnSearch(call.scope.budget, text, part);
    const found = text.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return text.startsWith(head) && text.slice(position).endsWith(tail);
}

export const stringFunctions: FunctionTable = {
  string: { arity: [1, 1], run: (call) => toText(call.value(0)) },
  toLower: { arity: [1, 1], run: (call) => changeCase(call.string(0), (part) => part.toLowerCase()) },
  toUpper: { arity: [1, 1], run: (call) => foldCase(call.string(0)) },
  trim: { arity: [1, 1], run: (call) => call.string(0).trim() },
  startsWith: {
    arity: [2, 2],
    compares: true,
    run: (call) => foldCase(call.string(0)).startsWith(foldCase(call.string(1))),
  },
  endsWith: {
    arity: [2, 2],
    compares: true,
    run: (call) => foldCase(call.string(0)).endsWith(foldCase(call.string(1))),
  },
  join: { arity: [2, 2], run: (call) => joinWithinLimit(call.array(0).map(toText), call.string(1)) },
  like: { arity: [2, 2], run: like },
  padLeft: { arity: [2, 3], run: padLeft },
  replace: { arity: [3, 3], run: replace },
  split: { arity: [2, 2], run: split },
  substring: { arity: [1, 3], keepsPlaceholder: true, run: substring },
};
