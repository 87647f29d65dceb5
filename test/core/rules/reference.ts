import { describeDates, describeEvidence } from '../../../src/core/rules/describe.js';
import { ALL_RULES } from '../../../src/core/services/index.js';
import { errorOf } from '../../support/arm.js';

const INTRODUCTION = `# Rules

<!-- Generated from the rules in src/core. To update: npx vitest run test/core/rules -u -->

Each refusal names its rule in the header \`x-emulator-rule\` and in the log. \`aks-emulator explain CODE-or-ID\` prints an entry of this page, and \`--rule ID=off\` switches a rule off. When a request breaks several rules, the first gives the answer and the log lists the others.

The rules are model-labelled from public reports, documentation and recorded traffic. None was run against Azure. A dated rule follows the as-of date and checks only what a request changes, so a cluster that predates it can still be updated. Where AKS changed a wording on an unknown day, the emulator changes it between the two sightings.

Each answer below is what the emulator gives to the rule's refused example. The example lists how that request differs from the nearest accepted one.
`;

function leavesOf(value, path = '') {
  if (typeof value !== 'object' || (Array.isArray(value) && value.every((item) => typeof item !== 'object')))
    return { [path]: value };
  const pathOf = (key) => (Array.isArray(value) ? `${path}[${key}]` : `${path}${path && '.'}${key}`);
  return Object.assign({}, ...Object.entries(value ?? {}).map(([key, member]) => leavesOf(member, pathOf(key))));
}

const shortPath = (path) => path.replace('/providers/Microsoft.ContainerService/managedClusters', '') || 'the group';
const clip = (text, length) => (text.length > length ? `${text.slice(0, length)}…` : text);
const stepName = ({ method, path, headers }) =>
  `${method} ${clip(shortPath(path), 90)}${headers?.['x-emulator-pace'] ? ' (still running)' : ''}`;

function exampleRows({ refused, accepted }) {
  const facetsOf = ({ setup, request }) => ({
    after: setup.map(stepName).join(', ') || undefined,
    request: stepName(request),
    'api-version': request.apiVersion,
    ...request.headers,
    ...leavesOf(request.body ?? {}),
  });
  const [a, b] = [facetsOf(refused), facetsOf(accepted)];
  const cell = (value) =>
    value === undefined ? 'none' : `\`${clip(JSON.stringify(value), 120).replaceAll('|', '\\|')}\``;
  const differing = [...new Set([...Object.keys(a), ...Object.keys(b)])].filter(
    (key) => JSON.stringify(a[key]) !== JSON.stringify(b[key]),
  );
  const rows = differing.map((key) => `| ${key} | ${cell(a[key])} | ${cell(b[key])} |`);
  if (rows.length === 0) return ['The two examples differ in what was set up before the request.'];
  return [`| ${a.request} | Refused | Accepted |`, '| --- | --- | --- |', ...rows.slice(0, 8)];
}

function entryOf(rule, response) {
  const { code, message } = errorOf(response);
  const sources = rule.sources.map((source, index) => `[${index + 1}](${source})`).join(', ');
  return [
    `## ${rule.id}\n`,
    `${rule.cause} **Fix:** ${rule.fix}\n`,
    `\`\`\`text\n${response.status}${code === response.status ? '' : ` ${code}`}: ${clip(message, 500).trimEnd()}\n\`\`\`\n`,
    ...exampleRows(rule.examples),
    `\nIn force: ${describeDates(rule)}. ${describeEvidence(rule)} Sources: ${sources}.\n`,
  ].join('\n');
}

/** The text of docs/reference/rules.md. `refusalOf` runs a rule's refused example. */
export async function referenceOf(refusalOf) {
  const rules = ALL_RULES.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  const count = (wording) => rules.filter((rule) => rule.wording === wording).length;
  const summary = `There are ${rules.length} rules. ${count('observed')} answer with Azure's own code and message, ${count('code') + count('message')} with one of the two, and ${count('ours')} in our words.\n`;
  const entries = [];
  for (const rule of rules) entries.push(entryOf(rule, (await refusalOf(rule)).response));
  return [INTRODUCTION, summary, ...entries].join('\n');
}
