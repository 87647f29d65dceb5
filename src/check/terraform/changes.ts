import { isDeepStrictEqual } from 'node:util';
import { asText, isObject, type Json } from '../../core/formats/json.js';
import type { ResourceId } from '../../core/model/ids.js';
import { textsIn } from '../../core/model/secrets.js';
import { placeholderIn } from '../../core/templates/index.js';
import type { Applied } from '../driver.js';
import { resourceIdOf, type Instance } from './client/state.js';
import type { Change } from './client/terraform.js';
import type { Item } from './configuration/modules.js';
import { usesIn } from './configuration/references.js';
import { mayBeMadeUp, type Selection } from './copy/selection.js';
import { memberAlong, originAt } from './origins.js';

// Reads what a plan does to the resources that a base revision or a seed has already.

type Path = (string | number)[];

export const idBefore = ({ before }: Change): ResourceId => resourceIdOf(asText(before?.id));

function declarationAlong({ declarations: [{ file, member }] }: Item, path: Path) {
  return { file, member: memberAlong(member, path) };
}

/** `path` leads to the attribute that forces it. */
export const replacementOf = ({ id, item, address }: Instance, path: Path = []): Applied['replaced'][number] => ({
  id,
  attribute: path.filter((step) => typeof step === 'string').join('.') || undefined,
  origin: originAt(declarationAlong(item, path), item, address),
});

interface Difference {
  path: Path;
  was: string;
  texts: string[];
}

/** The attributes that get another value. The plan has a block as a list of one object. */
function* changedIn(before: Json | undefined, after: Json | undefined, path: Path = []): Generator<Difference> {
  const blockOf = (value: Json | undefined) => (Array.isArray(value) && value.length === 1 ? value[0] : undefined);
  const [old, next] = path.length === 0 ? [before, after] : [blockOf(before), blockOf(after)];
  if (isDeepStrictEqual(before, after)) return;
  if (!isObject(old) || !isObject(next)) yield { path, was: textsIn(before).join(), texts: textsIn(after) };
  else
    for (const name of Object.keys(next))
      yield* changedIn(old[name], next[name], path.length === 0 ? [name] : [...path, 0, name]);
}

export interface Unknown {
  selection: Selection;
  /** Made-up values without a mark, which the code may also have of its own. */
  unmarked: ReadonlySet<string>;
  /** Random values and keys, which the real state has others of. */
  generated: readonly string[];
}

/** The attributes that may change only because the check does not know their values, as `ignore_changes` names them. */
export function unknownChangesIn({ before, after }: Change, item: Item, { selection, unmarked, generated }: Unknown) {
  function isUnknown({ path, was, texts }: Difference): boolean {
    const marks = texts.flatMap((text) => text.split('/')).flatMap((part) => placeholderIn(part) ?? []);
    const parts = [...marks, ...generated.filter((each) => texts.join().includes(each))];
    // If the old value has the same made-up parts, then it is the rest that changes.
    if (parts.some((part) => !was.includes(part))) return true;
    const uses = usesIn([declarationAlong(item, path)], item.module);
    return texts.some((text) => unmarked.has(text) && !was.includes(text)) && mayBeMadeUp(uses, selection);
  }
  return [...changedIn(before, after)]
    .filter((each) => each.path.length > 0 && isUnknown(each))
    .map(({ path }) => path.join('.').replaceAll('.0.', '[0].'));
}
