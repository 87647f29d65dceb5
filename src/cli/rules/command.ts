import { OWN_WARNINGS } from '../../core/check/own-warnings.js';
import { COMMON_ERRORS, NO_SOURCE, type CommonError } from '../../core/rules/common-errors.js';
import { describeDates, describeEvidence } from '../../core/rules/describe.js';
import type { RuleInfo } from '../../core/rules/rule.js';
import { SettingError } from '../../core/model/settings.js';
import { isNearMiss, nearest } from '../../core/formats/spelling.js';
import { sameText } from '../../core/formats/json.js';
import { ALL_RULES, ALL_WARNINGS } from '../../core/services/index.js';

export function listRules(): void {
  const width = Math.max(...ALL_RULES.map(({ id }) => id.length));
  for (const { id, code, cause } of ALL_RULES.toSorted((a, b) => (a.id < b.id ? -1 : 1))) {
    console.log(`${id.padEnd(width)}  ${code}: ${cause}`);
  }
}

export function explain(name: string): void {
  // az prints an error code in parentheses, which people paste with it.
  const wanted = name.replace(/^\((.*)\)$/, '$1');
  const isWanted = (text: string) => sameText(text, wanted);
  const explanations = [
    ...ALL_RULES.filter(({ id, code }) => isWanted(id) || isWanted(code)).map(explainRule),
    ...ALL_WARNINGS.filter(({ id }) => isWanted(id)).map(explainRule),
    ...OWN_WARNINGS.filter(({ rule }) => isWanted(rule)).map((each) =>
      explanationOf(`${each.rule} (a warning of check)`, each, []),
    ),
    ...[...COMMON_ERRORS].filter(([code]) => isWanted(code)).map(explainCommonError),
  ];
  if (explanations.length === 0) {
    throw new SettingError(`No rule has the id or code ${JSON.stringify(wanted)}. ${adviceFor(wanted)}`);
  }
  console.log(explanations.join('\n\n'));
}

/** The nearest name is offered only for a typo. For another error of Azure's it would be wrong advice. */
function adviceFor(wanted: string): string {
  const names = [...ALL_RULES, ...ALL_WARNINGS].flatMap(({ id, code }) => [id, code]);
  const suggestion = nearest(wanted, new Set([...names, ...COMMON_ERRORS.keys()]));
  return isNearMiss(wanted, suggestion) ? `Did you mean "${suggestion}"?` : '"aks-emulator rules" lists them all.';
}

type Row = [label: string, text: string];

const explanationOf = (title: string, { cause, fix }: Pick<RuleInfo, 'cause' | 'fix'>, rows: Row[]) =>
  [
    title,
    ...[['Cause', cause], ['Fix', fix], ...rows].map(([label, text]) => `  ${`${label}:`.padEnd(11)}${text}`),
  ].join('\n');

const sourceRows = (sources: readonly string[]) => sources.map((source): Row => ['Source', source]);

const explainRule = (rule: RuleInfo) =>
  explanationOf(`${rule.id} (${rule.onlyWarns ? 'a warning' : rule.code})`, rule, [
    ['In force', describeDates(rule)],
    ['Evidence', rule.onlyWarns ? 'A source calls it unsupported, but none shows a refusal.' : describeEvidence(rule)],
    ...sourceRows(rule.sources),
  ]);

const explainCommonError = ([code, error]: [string, CommonError]) =>
  explanationOf(
    `${code} (an error without a rule)`,
    error,
    sourceRows(error.sources.length > 0 ? error.sources : [NO_SOURCE]),
  );
