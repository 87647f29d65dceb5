import { isObject, type Json } from '../json.js';

export const MASK = '*******';
/** A shorter secret counts only where it is the whole text: it would be found inside almost any. */
const MIN_EMBEDDED_LENGTH = 4;

export const isSecretName = (name: string): boolean => /(password|secret)$/i.test(name);

export function textsIn(value: Json | undefined): string[] {
  if (typeof value === 'string') return value ? [value] : [];
  return typeof value === 'object' && value ? Object.values(value).flatMap(textsIn) : [];
}

/** The texts of members that are named like a secret, which a template need not have declared as one. */
export function namedSecretsIn(value: Json | undefined): string[] {
  if (typeof value !== 'object' || !value) return [];
  return Object.entries(value).flatMap(([name, member]) =>
    typeof member === 'string' && isSecretName(name) ? textsIn(member) : namedSecretsIn(member),
  );
}

function maskText(text: string, secrets: readonly string[]): string {
  if (secrets.includes(text)) return MASK;
  return secrets.reduce(
    (masked, secret) => (secret.length < MIN_EMBEDDED_LENGTH ? masked : masked.replaceAll(secret, MASK)),
    text,
  );
}

export const holdsSecret = (value: Json | undefined, secrets: readonly string[]): boolean =>
  secrets.length > 0 && textsIn(value).some((text) => maskText(text, secrets) !== text);

export function masked<Value>(value: Value, secrets: readonly string[]): Value {
  if (secrets.length === 0) return value;
  if (typeof value === 'string') return maskText(value, secrets) as Value;
  if (Array.isArray(value)) return value.map((item: unknown) => masked(item, secrets)) as Value;
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, masked(member, secrets)])) as Value;
}
