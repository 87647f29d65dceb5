import { namedSecretsIn, textsIn } from '../arm/secrets.js';
import type { Json } from '../json.js';
import { isExpression } from '../templates/index.js';
import { field } from './template.js';

// Secrets that stand in a template's own text.

/** As they are once evaluated: `[[` is an escaped bracket. */
const literals = (texts: string[]) =>
  texts.filter((text) => !isExpression(text)).map((text) => text.replace(/^\[\[/, '['));

export const namedLiteralsIn = (template: Json): string[] => literals(namedSecretsIn(template));

/** Also those that are overridden, or are in a nested template. */
export function secureDefaultsIn(value: Json | undefined): string[] {
  if (typeof value !== 'object' || !value) return [];
  const type = field(value, 'type');
  const isSecure = typeof type === 'string' && /^secure/i.test(type);
  return isSecure ? literals(textsIn(field(value, 'defaultValue'))) : Object.values(value).flatMap(secureDefaultsIn);
}
