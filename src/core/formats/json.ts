import { memoByText } from './memo.js';
import type { Path } from './paths.js';

export type Json = null | boolean | number | string | Json[] | JsonObject;
export interface JsonObject {
  [name: string]: Json | undefined;
}

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Reads an own property only, so that a user's key such as `constructor` is just data. */
export const own = <T>(map: Readonly<Record<string, T>> | undefined, key: string): T | undefined =>
  map && Object.hasOwn(map, key) ? map[key] : undefined;

/** Writes an own property, also where a user's key is `__proto__`. */
export function setOwn(target: JsonObject, key: string, value: Json): void {
  if (key !== '__proto__') target[key] = value;
  else Object.defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true });
}

/** A deep copy of plain data as storing it would give: without undefined members, and with null for an infinity. */
export const clone = <T>(value: T): T => (value === undefined ? value : (copyOf(value as Json) as T));

function copyOf(value: Json = null): Json {
  // Adding 0 turns -0 into 0.
  if (typeof value === 'number') return Number.isFinite(value) ? value + 0 : null;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => copyOf(item));
  const copy: JsonObject = {};
  for (const key in value) {
    const member = value[key];
    if (member !== undefined) setOwn(copy, key, copyOf(member));
  }
  return copy;
}

export const isEmpty = (value: unknown): boolean =>
  value === undefined || value === '' || (typeof value === 'object' && Object.keys(value ?? {}).length === 0);

export const sameText = (a: string | undefined, b: string | undefined): boolean =>
  a === b || a?.toLowerCase() === b?.toLowerCase();

/** Reads a member of a map whose keys Azure compares in any case. */
export const ownInAnyCase = <T>(map: Readonly<Record<string, T>> | undefined, key: string): T | undefined =>
  Object.entries(map ?? {}).find(([each]) => sameText(each, key))?.[1];

/** Clients send "" for an entry that the user has not set. */
export const nonBlank = (texts: (string | undefined)[] = []): string[] => texts.flatMap((text) => text || []);

/** A write reads hundreds of paths, and the same ones each time. */
const namesIn = memoByText((path) => path.split('.'));

/** Follows a dotted path. */
export const getAt = <Model>(root: Model, path: NoInfer<Path<Model>>): Json | undefined => follow(root, namesIn(path));

/** The objects in the list at a dotted path; none if no list is there. */
export function objectsAt(root: unknown, path: string): JsonObject[] {
  const list = getAt(root, path);
  return Array.isArray(list) ? list.filter(isObject) : [];
}

/** Reads a member whose name is in any letter case. */
export const memberOf = (object: Json | undefined, name: string): Json | undefined =>
  isObject(object) ? Object.entries(object).find(([key]) => sameText(key, name))?.[1] : undefined;

/** The value if it is text, or else the empty text. */
export const asText = (value: Json | undefined): string => (typeof value === 'string' ? value : '');

export function follow(root: unknown, names: readonly string[]): Json | undefined {
  let value = root as Json | undefined;
  for (const name of names) {
    if (!isObject(value) || !Object.hasOwn(value, name)) return undefined;
    value = value[name];
  }
  return value;
}

/** Sets a dotted path, which must be our own text, making parents as needed. Undefined removes the member. */
export function setAt<Model>(root: Model, path: NoInfer<Path<Model>>, value: Json | undefined): void {
  const names = path.split('.');
  const last = names.at(-1) ?? '';
  let parent = root as JsonObject;
  for (const name of names.slice(0, -1)) {
    if (!isObject(parent[name])) {
      if (value === undefined) return;
      parent[name] = {};
    }
    parent = parent[name];
  }
  if (value !== undefined) parent[last] = value;
  else if (last in parent) Reflect.deleteProperty(parent, last);
}

/** Like `setAt`, but returns a copy that shares all that is off the path. */
export function withAt<Model>(root: Model, path: NoInfer<Path<Model>>, value: Json | undefined): Model {
  const names = path.split('.');
  function edited(parent: JsonObject, depth: number): JsonObject {
    const name = names[depth] ?? '';
    if (depth === names.length - 1) return { ...parent, [name]: value };
    const member = parent[name];
    if (!isObject(member) && value === undefined) return parent;
    return { ...parent, [name]: edited(isObject(member) ? member : {}, depth + 1) };
  }
  return edited(root as JsonObject, 0) as Model;
}
