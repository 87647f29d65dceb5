import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { importApi } from '../../scripts/import-api/import.js';
import { formatDocument } from '../../scripts/import-api/json-files.js';
import { atVersion } from '../../src/core/schema/openapi.js';
import { temporaryFolder } from '../support/temporary-folder.js';

const [OLDEST, OLD, NEW, PREVIEW] = ['2030-01-01', '2030-02-01', '2030-03-01', '2030-01-02-preview'];
const TEXT = { type: 'string' };

const SCHEMAS = {
  'x-api-versions': { stable: [OLDEST, OLD], preview: [PREVIEW], aliases: {} },
  components: {
    schemas: {
      Boat: {
        type: 'object',
        properties: {
          id: { ...TEXT, readOnly: true },
          name: { ...TEXT, maxLength: 12 },
          properties: {
            type: 'object',
            properties: {
              anchor: TEXT,
              colour: { ...TEXT, 'x-known-values': ['Red'] },
              engine: { type: 'object', 'x-versions': `${PREVIEW}..`, properties: { fuel: TEXT, turbo: TEXT } },
              'max-load': { type: 'number', maximum: 9 },
            },
          },
        },
      },
    },
  },
};

const PATHS = {
  paths: {
    '/boats/{name}': { put: { operationId: 'Boats_Put' } },
    '/boats/{name}/row': { post: { operationId: 'Boats_Row', 'x-versions': `${OLDEST}..` } },
    '/boats/{name}/logs/{log}': { get: { operationId: 'Boats_GetLog', 'x-versions': `${PREVIEW}..` } },
    '/boats/{name}/undocumented': { get: { operationId: 'Boats_Undocumented' } },
  },
};

const DECLARATIONS = `
export interface Resource { readonly id?: string; readonly name?: string }
export interface Boat extends Resource { colour?: Colour; engine?: Engine; maxLoad?: number; readonly crew?: Sailor[] }
export interface Engine { fuel?: string }
export interface Sailor { age: number; password?: string; tags?: Record<string, string> }
export interface _SailorPage { value: Sailor[] }
export declare enum KnownColour { Red = "Red", Blue = "Blue" }
export type Colour = string;
export declare function boatDeserializer(item: any): Boat;
export declare function engineDeserializer(item: any): Engine;
export declare function sailorSerializer(item: Sailor): any;
export declare function _sailorPageDeserializer(item: any): _SailorPage;`;

const SERIALIZERS = `
export function boatDeserializer(item) {
  return { id: item["id"], name: item["name"], ..._boatPropertiesDeserializer(item["properties"]) };
}
export function _boatPropertiesDeserializer(item) {
  return { colour: item["colour"], engine: engineDeserializer(item["engine"]), maxLoad: item["max-load"], crew: item["crew"] };
}
export function engineDeserializer(item) { return { fuel: item["fuel"] }; }
export function sailorSerializer(item) { return { age: item["age"], password: item["password"], tags: item["tags"] }; }`;

const operation = (name, method, path, version, reply = '') => `
export function _${name}Send(context) {
  const path = expandUrlTemplate("${path}{?api%2Dversion}", { "api%2Dversion": context.apiVersion ?? "${version}" });
  return context.path(path).${method}({});
}
export function _${name}Deserialize(result) { const expectedStatuses = ["200"]; return ${reply}; }`;

const operationsOf = (version) =>
  operation('put', 'put', '/boats/{boatName}', version) +
  operation('getLog', 'get', '/boats/{boatName}/logs/default', version) +
  operation('listCrew', 'get', '/boats/{boatName}/crew', version, '_sailorPageDeserializer(result.body)');

const [MODELS, OPERATIONS] = ['sdk/dist/esm/models/models', 'sdk/dist/esm/api/boats/operations.js'];

/** A small SDK and openapi/ folder. A replacement of `undefined` leaves a file out. */
function project(replacements = {}) {
  const folder = temporaryFolder();
  const write = (files) => {
    for (const [name, text] of Object.entries(files).filter(([, text]) => text !== undefined)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), text);
    }
  };
  write({
    'aks.json': formatDocument(PATHS),
    'aks.schemas.json': formatDocument(SCHEMAS),
    'sdk/package.json': '{ "name": "@azure/arm-containerservice", "version": "99.0.0" }',
    [`${MODELS}.d.ts`]: DECLARATIONS,
    [`${MODELS}.js`]: SERIALIZERS,
    [OPERATIONS]: operationsOf(NEW),
    ...replacements,
  });
  const texts = () => ['aks.json', 'aks.schemas.json'].map((name) => readFileSync(join(folder, name), 'utf8'));
  return {
    write,
    texts,
    documents: () => texts().map((text) => JSON.parse(text)),
    run: () => importApi(join(folder, 'sdk'), folder),
    runCommand: () =>
      spawnSync(process.execPath, ['scripts/import-api/main.js', join(folder, 'sdk'), folder], { encoding: 'utf8' }),
  };
}

test('a new version gets what the SDK has, and the other versions stay as they were', () => {
  const { run, runCommand, documents, texts } = project();
  const { stdout } = runCommand();
  const [{ paths }, { components, 'x-api-versions': lines }] = documents();

  expect(lines.stable).toEqual([OLDEST, OLD, NEW]);
  const sailor = {
    type: 'object',
    required: ['age'],
    properties: { age: { type: 'integer' }, password: TEXT, tags: { type: 'object', additionalProperties: TEXT } },
  };
  const { Boat, Sailor } = atVersion(components.schemas, NEW);
  expect(Sailor).toEqual(sailor);
  expect(Boat.properties.name).toEqual({ ...TEXT, maxLength: 12 });
  expect(Boat.properties.properties.properties).toEqual({
    colour: { ...TEXT, 'x-known-values': ['Red', 'Blue'] },
    crew: { type: 'array', readOnly: true, items: sailor },
    engine: { type: 'object', properties: { fuel: TEXT } },
    'max-load': { type: 'number', maximum: 9 },
  });
  for (const version of [OLDEST, OLD, PREVIEW]) {
    expect(atVersion(components, version)).toEqual(atVersion(SCHEMAS.components, version));
  }

  const operations = Object.values(paths)
    .flatMap(Object.values)
    .filter((each) => each.operationId);
  expect(Object.fromEntries(operations.map((each) => [each.operationId, each['x-versions']]))).toEqual({
    Boats_Put: undefined,
    Boats_Row: `${OLDEST}..${OLD}`,
    Boats_GetLog: `${NEW}.. ${PREVIEW}..`,
    Boats_Undocumented: undefined,
    Boats_ListCrew: `${NEW}..`,
  });
  expect(paths['/boats/{boatName}/crew'].get.responses[200].content['application/json'].schema).toMatchObject({
    properties: { value: { items: { $ref: 'aks.schemas.json#/components/schemas/Sailor' } } },
  });

  const [changes, checks] = stdout.split('Check by hand');
  for (const line of ['- Boat.properties.anchor', '+ Boat.properties.engine', '- operation Boats_Row']) {
    expect(changes).toContain(line);
  }
  for (const line of ['Sailor.password may be a secret', 'Boats_ListCrew needs a summary', 'colour has other values']) {
    expect(checks).toContain(line);
  }

  const imported = texts();
  expect([run(), texts()]).toEqual([`openapi/ already agrees with ${NEW}.`, imported]);
});

test('a later version can bring back what went, and is warned of the months that it skips', () => {
  const { run, write, documents } = project();
  run();
  write({
    [OPERATIONS]: operationsOf('2030-06-01') + operation('row', 'post', '/boats/{name}/row', '2030-06-01'),
    [`${MODELS}.d.ts`]: DECLARATIONS.replace(', Blue = "Blue"', ''),
  });
  expect(run()).toContain(`Versions between ${NEW} and 2030-06-01 are now refused`);
  const [{ paths }, { components }] = documents();
  expect(paths['/boats/{name}/row'].post['x-versions']).toBe(`${OLDEST}..${OLD} 2030-06-01..`);
  expect(components.schemas.Boat.properties.properties.properties.colour['x-variants']).toEqual({
    [NEW]: { 'x-known-values': ['Red', 'Blue'] },
  });
});

test('a preview joins the preview line and leaves the stable one alone', () => {
  const { run, documents } = project({ [OPERATIONS]: operationsOf('2030-02-02-preview') });
  run();
  const [, { components, 'x-api-versions': lines }] = documents();
  expect([lines.stable.at(-1), lines.preview.at(-1)]).toEqual([OLD, '2030-02-02-preview']);
  expect(components.schemas.Boat.properties.properties.properties.anchor['x-versions']).toBe(`${OLDEST}.. ${PREVIEW}`);
});

test.each([
  ['has no package.json', { 'sdk/package.json': undefined }],
  ['holds left-pad', { 'sdk/package.json': '{ "name": "left-pad" }' }],
  ['package.json is not JSON', { 'sdk/package.json': '{' }],
  ['Release 99.0.0 lacks dist/esm/api', { [OPERATIONS]: undefined }],
  [`already has the later version ${OLD}`, { [OPERATIONS]: operationsOf(OLDEST) }],
  ["'latest' is not an API version", { [OPERATIONS]: operationsOf('latest') }],
  [`they send: ${NEW}, ${OLD}`, { [OPERATIONS]: operationsOf(NEW) + operation('row', 'post', '/row', OLD) }],
  ['Cannot read the operation _rowSend', { [OPERATIONS]: 'export function _rowSend() {}' }],
  ['models.d.ts has no model Boat', { [`${MODELS}.d.ts`]: DECLARATIONS.replaceAll('Boat', 'Ship') }],
  ["Cannot express the type 'symbol'", { [`${MODELS}.d.ts`]: DECLARATIONS.replace('fuel?: string', 'fuel?: symbol') }],
])('bad input changes nothing: %s', (cause, replacements) => {
  const { run, texts } = project(replacements);
  const before = texts();
  expect(run).toThrow(cause);
  expect(texts()).toEqual(before);
});

test('the command fails on bad input, and names the cause', () => {
  const { runCommand } = project({ 'sdk/package.json': undefined });
  expect(runCommand()).toMatchObject({ status: 1, stderr: expect.stringContaining('has no package.json') });
});

test.each(['aks.json', 'aks.schemas.json'])('openapi/%s is laid out as the importer writes it', (name) => {
  const text = readFileSync(`openapi/${name}`, 'utf8');
  expect(text).toBe(formatDocument(JSON.parse(text)));
});
