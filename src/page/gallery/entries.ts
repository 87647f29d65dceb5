import type { RuleDescription } from '../../core/model/control-types.js';
import { COMMON_ERRORS } from '../../core/rules/common-errors.js';
import { CORE_RULES } from './core-rules.js';

/** What the build learns of each rule, by id: the error that its example gets, and where it is defined. */
export type RuleIndex = Record<
  string,
  { message?: string; property?: string; topic?: string; section?: string } | undefined
>;

/** An error in the gallery. A common error has no rule, and its code serves as its id. */
export interface Entry extends Pick<RuleDescription, 'id' | 'code' | 'cause' | 'fix' | 'sources'> {
  rule?: RuleDescription;
  /** For the search. It is never shown, because the emulator's answer depends on the settings. */
  message?: string;
  property?: string;
  /** Decides between equally good matches, lowest first. It follows the order in which rules are checked. */
  rank: number;
  topic: string;
  section?: string;
}

export const CORE_TOPIC = 'The five core rules';
const ARM_TOPIC = 'Resource Manager';
const COMMON_TOPIC = 'Errors without a rule';

const byPlace = (a: Entry, b: Entry) =>
  a.topic.localeCompare(b.topic) || (a.section ?? '').localeCompare(b.section ?? '');

/** In the order of the list: the core rules, the others by topic, and the common errors. */
export function entriesOf(rules: RuleDescription[], index: RuleIndex): Entry[] {
  const all = rules.map((rule, rank): Entry => {
    const { id, code, cause, fix, sources } = rule;
    return { id, code, cause, fix, sources, rule, rank, topic: ARM_TOPIC, ...index[id] };
  });
  const core = CORE_RULES.flatMap(({ id }) => all.filter((entry) => entry.id === id));
  const common = [...COMMON_ERRORS].filter(([code]) => !rules.some((rule) => rule.code === code));
  return [
    ...core.map((entry) => ({ ...entry, rank: -1, topic: CORE_TOPIC, section: undefined })),
    ...all.filter((entry) => !core.includes(entry)).sort(byPlace),
    ...common.map(([code, error]) => ({ id: code, code, rank: rules.length, topic: COMMON_TOPIC, ...error })),
  ];
}
