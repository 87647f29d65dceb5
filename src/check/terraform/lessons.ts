import type { Inspection } from '../../core/check/inspection.js';
import { parseId } from '../../core/model/ids.js';
import { isClusterOrPool } from '../../core/providers/aks/model/resources.js';
import { placeholderIn } from '../../core/templates/index.js';
import type { CheckProblem } from '../report-types.js';
import { withoutKeys } from './client/state.js';
import { addressOf, isResource, type Item } from './configuration/modules.js';
import { usesIn } from './configuration/references.js';
import { formFor } from './copy/made-up-values.js';
import { roleOf } from './copy/roles.js';
import { mayBeMadeUp, type Selection } from './copy/selection.js';
import type { Failure } from './failures.js';

const NOT_FOUND = /was not found|NotFound|does not exist/;
const REFUSED_VALUE = /(?:\bgot:?|\bparsing|CIDR address:) "?([^\s"]*placeholder[^\s"]*)/i;

/** What failed attempts have taught, so that the next one gets further. */
export class Lessons {
  /** These get stand-ins. */
  readonly failed = new Set<Item>();
  /** The ids of resources that a seed or a placeholder has already, by address. */
  readonly imports = new Map<string, string>();
  /** By its mark, the name that tells the form of a made-up value which was refused in the form first guessed. */
  readonly forms = new Map<string, string>();
  /** The attributes that keep their deployed values, because the code's own are not known. */
  readonly ignored = new Map<Item, string[]>();
  readonly problems: CheckProblem[] = [];
  readonly skipped: string[] = [];

  constructor(private readonly inspection: Inspection) {}

  /** Returns whether another attempt can get further. `deleted` has the keys of the ids that this one deleted. */
  learn(failures: Failure[], selection: Selection, deleted: ReadonlySet<string>): boolean {
    // One cause fails every instance, so nothing is given up until the other remedies have been tried.
    const isRetried = (failure: Failure) =>
      this.#expectsMissing(failure) || this.#learnsForm(failure) || this.#getsPastExisting(failure, deleted);
    if (failures.filter(isRetried).length > 0) return true;
    if (failures.filter((failure) => this.#givesUp(failure, selection)).length > 0) return true;
    this.problems.push(...failures.map(({ problem }) => problem));
    return false;
  }

  /** Returns whether any is new. */
  ignore(item: Item, attributes: string[]): boolean {
    const known = this.ignored.get(item) ?? [];
    const all = [...new Set([...known, ...attributes])];
    if (all.length > known.length) this.ignored.set(item, all);
    return all.length > known.length;
  }

  #expectsMissing({ text }: Failure): boolean {
    const missed = NOT_FOUND.test(text) ? this.inspection.missedIn(text) : [];
    for (const { key } of missed) this.inspection.expected.add(key);
    return missed.length > 0;
  }

  #learnsForm({ text, attribute = '' }: Failure): boolean {
    // A made-up id has its own mark last.
    const mark = placeholderIn(REFUSED_VALUE.exec(text)?.[1]?.split('/').at(-1));
    const form = formFor(attribute, text);
    if (!mark || !form || this.forms.has(mark)) return false;
    this.forms.set(mark, form);
    return true;
  }

  #getsPastExisting({ address, existingId }: Failure, deleted: ReadonlySet<string>): boolean {
    if (!address || !existingId) return false;
    const id = parseId(existingId);
    // A resource that is renamed without `moved` is deleted and made at the same time.
    if (deleted.has(id.key)) return true;
    // A pool that is declared twice fails on Azure too. A group often passes there, if both requests start at once.
    if (this.imports.has(address) || (isClusterOrPool(id) && this.inspection.isMadeByCode(id))) return false;
    this.imports.set(address, existingId);
    return true;
  }

  #givesUp({ item, text, problem }: Failure, selection: Selection): boolean {
    if (!item || !selection.kept.has(item)) return false;
    const isComputedFromMadeUp =
      item.kind === 'local' && mayBeMadeUp(usesIn(item.declarations, item.module), selection);
    if (!isResource(item) && !isComputedFromMadeUp) return false;
    if (roleOf(item)) this.problems.push(problem);
    else if (item.kind === 'resource' && !this.failed.has(item))
      this.skipped.push(`${addressOf(item)} failed: ${text}`);
    this.failed.add(item);
    for (const address of this.imports.keys())
      if (withoutKeys(address) === addressOf(item)) this.imports.delete(address);
    return true;
  }
}
