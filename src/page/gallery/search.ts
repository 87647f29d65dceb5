import type { RuleDescription } from '../../core/controls/types.js';

/** By rule, what the emulator answered to its example when the page was built. For searching, never for showing. */
export type SearchHints = Record<string, { message: string; property?: string } | undefined>;

type Searchable = Pick<RuleDescription, 'id' | 'code' | 'cause' | 'fix'>;

/** A longer query is taken for a pasted error, in which most words are the client's or the user's. */
const MAX_TYPED_WORDS = 5;
/** The share of a rule's message that a pasted error must have, unless it has the code. */
const MIN_COVERAGE = 0.3;
/** Matches that are far behind the best one are noise. */
const MIN_SHARE_OF_BEST = 0.25;

/** Terraform and Bicep print messages inside JSON, with its escapes, at times twice over. */
const withoutEscapes = (text: string) => text.replace(/\\+(u[0-9a-f]{4}|[nrt])/gi, ' ');

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[a-z0-9]+/g) ?? [];

/** `nodeTaints` is found by `nodetaints` and by `taints`. */
const withParts = (text: string) => [...wordsOf(text), ...wordsOf(text.replace(/(?<=[a-z])(?=[A-Z])/g, ' '))];

/** Words and pairs of neighbours. Ids and numbers differ from user to user, so they are left out. */
function phrasesOf(text: string): Set<string> {
  const words = wordsOf(withoutEscapes(text).replace(/\/subscriptions\/\S+/gi, ' ')).filter((word) => /^\D/.test(word));
  return new Set([...words, ...words.slice(1).map((word, index) => `${words[index] ?? ''} ${word}`)]);
}

/** Gives a search over the rules, best match first. Equally good matches keep the order of `rules`. */
export function createSearch<Rule extends Searchable>(rules: Rule[], hints: SearchHints): (query: string) => Rule[] {
  const entries = rules.map((rule) => {
    const { message = '', property = '' } = hints[rule.id] ?? {};
    return {
      rule,
      code: rule.code.toLowerCase(),
      names: withParts(`${rule.id} ${rule.code}`),
      prose: withParts(`${rule.cause} ${rule.fix} ${property} ${message}`),
      phrases: [...phrasesOf(message)],
      propertyName: wordsOf(property).at(-1) ?? '',
    };
  });
  type Entry = (typeof entries)[number];

  // What few rules say tells them apart; "The value of parameter" does not.
  const rulesWith = new Map<string, number>();
  for (const phrase of entries.flatMap(({ phrases }) => phrases))
    rulesWith.set(phrase, (rulesWith.get(phrase) ?? 0) + 1);
  const rarity = (phrase: string) => Math.log(1 + rules.length / (rulesWith.get(phrase) ?? 1));
  const weightOf = (phrases: string[]) => phrases.reduce((sum, phrase) => sum + rarity(phrase), 0);

  function typedScore({ rule, code, names, prose }: Entry, words: string[]): number {
    if ([rule.id, code].some((name) => wordsOf(name).join() === words.join())) return Infinity;
    const begins = (word: string) => (candidate: string) => candidate.startsWith(word);
    const scores = words.map((word) => (names.some(begins(word)) ? 3 : Number(prose.some(begins(word)))));
    return scores.includes(0) ? 0 : scores.reduce((sum, score) => sum + score, 0);
  }

  function pastedScore({ code, phrases, propertyName }: Entry, pasted: Set<string>): number {
    const shared = weightOf(phrases.filter((phrase) => pasted.has(phrase)));
    const coverage = shared && shared / weightOf(phrases);
    const hasCode = pasted.has(wordsOf(code).join(' '));
    if (!hasCode && coverage < MIN_COVERAGE) return 0;
    // AKS's own message may not be the one we know, so a code that few rules have counts for much.
    const codeScore = hasCode ? 60 / entries.filter((other) => other.code === code).length : 0;
    return (shared * coverage ** 2 + (pasted.has(propertyName) ? 2 : 0)) * (hasCode ? 2 : 1) + codeScore;
  }

  function ranked(scoreOf: (entry: Entry) => number, minShareOfBest = 0): Rule[] {
    const scored = entries
      .map((entry) => ({ rule: entry.rule, score: scoreOf(entry) }))
      .filter(({ score }) => score > 0);
    const least = minShareOfBest && minShareOfBest * Math.max(...scored.map(({ score }) => score));
    return scored
      .filter(({ score }) => score >= least)
      .sort((a, b) => (a.score === b.score ? 0 : b.score - a.score))
      .map(({ rule }) => rule);
  }

  return (query) => {
    const words = wordsOf(query);
    if (words.length === 0) return rules;
    const asTyped = () => ranked((entry) => typedScore(entry, words));
    const pasted = phrasesOf(query);
    const asPasted = () => ranked((entry) => pastedScore(entry, pasted), MIN_SHARE_OF_BEST);
    const isTyped = words.length <= MAX_TYPED_WORDS || rules.some(({ id }) => id === query.trim());
    const found = isTyped ? asTyped() : asPasted();
    if (found.length > 0) return found;
    return isTyped ? asPasted() : asTyped();
  };
}
