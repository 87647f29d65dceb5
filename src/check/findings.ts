import type { Objection } from '../core/check/inspection.js';
import { REPLACEMENT } from '../core/check/own-warnings.js';
import type { Applied, Origin } from './driver.js';
import { ignoredIn } from './places.js';
import type { CheckFinding, CheckOptions, CheckProblem } from './report-types.js';

type Traced = Omit<Objection, 'id' | 'code'> & { code?: string; origin: Origin };

const replacementOf = ({ id, origin, attribute }: Applied['replaced'][number]): Traced => ({
  level: 'warning',
  ...REPLACEMENT,
  message: `${id.name} would be deleted and made again${attribute ? `, because ${attribute} changes` : ''}.`,
  origin,
});

const byPlace = (a: CheckFinding, b: CheckFinding) =>
  a.file.localeCompare(b.file) || a.line - b.line || a.resource.localeCompare(b.resource);

/** Gives each objection its line, and drops those that the user has switched off. */
export function traceObjections(
  objections: Objection[],
  { locate, replaced }: Pick<Applied, 'locate' | 'replaced'>,
  rules: CheckOptions['rules'] = {},
) {
  const problems: CheckProblem[] = [];
  const traced = objections.flatMap(({ id, code, ...objection }): Traced[] => {
    const { level, property, message } = objection;
    const origin = locate(id, property);
    if (origin) return [{ ...objection, ...(level === 'error' && { code }), origin }];
    if (level === 'error')
      problems.push({ message: `Azure refuses ${id.id}, whose declaration was not found: (${code}) ${message}` });
    return [];
  });

  const skipped = new Set<string>();
  const found = { error: new Map<string, CheckFinding>(), warning: new Map<string, CheckFinding>() };
  for (const { level, origin, ...rest } of [...traced, ...replaced.map(replacementOf)]) {
    const { resource, place, via, text } = origin;
    if (rules[rest.rule] === false) continue;
    if (ignoredIn(text).includes(rest.rule)) {
      skipped.add(`A comment switches ${rest.rule} off for ${resource}.`);
      continue;
    }
    // A client may send one attribute in several requests, such as those for a cluster and for its first pool.
    const key = JSON.stringify([resource, place, rest.rule, rest.message]);
    if (!found[level].has(key)) found[level].set(key, { ...rest, resource, ...place, via });
  }
  const [findings = [], warnings = []] = [found.error, found.warning].map((each) => [...each.values()].sort(byPlace));
  return { findings, warnings, problems, skipped: [...skipped] };
}
