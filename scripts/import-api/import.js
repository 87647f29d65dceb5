import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatDocument, readJson } from './json-files.js';
import { updateOperations } from './operations.js';
import { updateSchemas } from './schemas.js';
import { readSdk } from './sdk.js';
import { appendVersion } from './spans.js';

const monthOf = (version) => Number(version.slice(0, 4)) * 12 + Number(version.slice(5, 7));

/** Changes the files, and returns what to tell the user. Throws before it has changed any. */
export function importApi(sdkFolder, openapiFolder) {
  const files = ['aks.json', 'aks.schemas.json'].map((name) => join(openapiFolder, name));
  const documents = files.map(readJson);
  const [{ paths }, { components, 'x-api-versions': lines }] = documents;
  const { version, operations, models } = readSdk(sdkFolder);

  const [changes, checks] = [[], []];
  const report = { change: (line) => changes.push(line), check: (line) => checks.push(line) };
  const spans = appendVersion(lines, version);
  if (spans.isNew) {
    report.change(`+ version ${version}, after ${spans.previous}`);
    report.check('The SDK has no limits or patterns. Compare those of the parts above with the published swagger.');
    if (monthOf(version) - monthOf(spans.previous) > 1) {
      report.check(
        `Versions between ${spans.previous} and ${version} are now refused. If AKS has any, undo this and import them first.`,
      );
    }
  }
  const newModels = updateOperations(paths, operations, spans, report).filter((name) => !(name in components.schemas));
  updateSchemas(components, models, newModels, spans, report);

  if (changes.length === 0) return `openapi/ already agrees with ${version}.`;
  files.forEach((file, at) => writeFileSync(file, formatDocument(documents[at])));
  const section = (title, items) => (items.length > 0 ? [`${title}:\n  ${items.join('\n  ')}`] : []);
  return [...section('Changed', changes), ...section('Check by hand', checks)].join('\n\n');
}
