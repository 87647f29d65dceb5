import { offsetAt, placeAt } from '../places.js';
import type { CheckProblem } from '../report-types.js';
import { itemAt } from './client/state.js';
import { squeezed, type Diagnostic } from './client/terraform.js';
import { parseFile } from './configuration/files.js';
import { addressOf, keyOf, placeOf, type Declaration, type Item, type Module } from './configuration/modules.js';
import type { CopiedFile } from './copy/rewrite.js';
import { localNameOf } from './copy/stand-ins.js';
import { originAt } from './origins.js';
import type { Member } from './syntax/model.js';

/** One of Terraform's errors, traced from the copy back to the user's code. */
export interface Failure {
  item?: Item;
  /** Of the instance. */
  address?: string;
  /** The name of the attribute or block that the error is at. */
  attribute?: string;
  /** Terraform's words. */
  text: string;
  problem: CheckProblem;
  /** The id of the resource, if the error is that it exists already. */
  existingId?: string;
}

const MAX_LENGTH = 1000;

const sameHead = (a: Member, b: Member) => a.name === b.name && a.labels.join() === b.labels.join();

/** The members around an offset, outermost first. */
function membersAround(members: Member[], offset: number): Member[] {
  const member = members.find(({ start, end }) => start <= offset && offset < end);
  return member ? [member, ...membersAround(member.members, offset)] : [];
}

/** The copy has other lines than the user's file, but the same blocks and attributes. */
function traced(
  file: CopiedFile,
  { line, column }: { line: number; column: number },
): { item?: Item; at?: Declaration } {
  const { path, text, module, source } = file;
  const offset = offsetAt(text, line, column);
  const [block, ...inner] = membersAround(parseFile(path, path, text).blocks, offset);
  const isLocal = block?.name === 'locals';
  const item = source
    ? module.items.get((isLocal ? `local.${inner[0]?.name ?? ''}` : block && keyOf(block)) ?? '')
    : [...module.items.values()].find((each) => localNameOf(each) === inner[0]?.name);
  if (!source) return { item, at: item?.declarations[0] };
  const top =
    item?.declarations.find((each) => each.file === source)?.member ??
    source.blocks.find((each) => block && sameHead(each, block));
  const member = inner
    .slice(isLocal ? 1 : 0)
    .reduce((holder, wanted) => holder?.members.find((each) => sameHead(each, wanted)) ?? holder, top);
  return { item, at: member && { file: source, member } };
}

export interface Copy {
  root: Module;
  files: CopiedFile[];
  /** The files of variables, by their names in the copy. */
  variables: ReadonlyMap<string, { shownAs: string; text: string }>;
}

export function failureOf(
  { summary, detail = '', address, range }: Diagnostic,
  { root, files, variables }: Copy,
): Failure {
  const whole = squeezed(`${summary.replace(/\.$/, '')}. ${detail}`);
  const text = whole.length > MAX_LENGTH ? `${whole.slice(0, MAX_LENGTH)}…` : whole;
  const path = range?.filename.replaceAll('\\', '/') ?? '';
  const file = files.find((each) => each.path === path);
  const found = file && range ? traced(file, range.start) : {};
  const item = found.item ?? (address === undefined ? undefined : itemAt(address, root));
  const at = found.at ?? item?.declarations[0];
  const values = variables.get(path);
  const place =
    item && at
      ? originAt(at, item, '').place
      : at
        ? placeOf(at)
        : values && placeAt(values.shownAs, values.text, offsetAt(values.text, range?.start.line ?? 1));
  const subject = address ?? (item && addressOf(item));
  const existingId = /with the ID "(\/subscriptions\/[^"]+)" already exists/.exec(whole)?.[1];
  const message = `Terraform stops${subject ? ` at ${subject}` : ''}: ${text}`;
  return { item, address, attribute: at?.member.name, text, existingId, problem: { message, ...place } };
}
