import { createRequire } from 'node:module';
import type { ErrorObject } from 'ajv';

import { isObject, type JsonObject } from '../core/json.js';
import { readPackageJson } from './package-files.js';

type SchemaFile = 'aks.schemas.json' | 'admin.json';

const compilers = new Map<SchemaFile, ReturnType<typeof createAjv>>();

/** Gives what is wrong with a value, by a schema of `openapi/`. */
export function validatorOf(file: SchemaFile, schema: string): (value: unknown) => ErrorObject[] {
  const ajv = compilers.get(file) ?? createAjv(file);
  compilers.set(file, ajv);
  const validate = ajv.getSchema(`document#/components/schemas/${schema}`);
  if (!validate) throw new Error(`openapi/${file} has no schema ${schema}`);
  return (value) => (validate(value) ? [] : (validate.errors ?? []));
}

// One validator serves all API versions, because compiling one takes longer than a hundred requests.
function createAjv(file: SchemaFile) {
  // Loaded on first use, so that starting does not wait for it.
  const { Ajv2020 } = createRequire(import.meta.url)('ajv/dist/2020.js') as typeof import('ajv/dist/2020.js');
  const isAks = file === 'aks.schemas.json';
  const ajv = new Ajv2020({
    allErrors: isAks,
    strict: false,
    strictNumbers: true,
    meta: false,
    validateSchema: false,
    inlineRefs: false,
    code: { optimize: false },
  });
  const { components } = readPackageJson(`openapi/${file}`) as JsonObject;
  const schemas = isAks ? (JSON.parse(JSON.stringify(components, withoutRequired)) as JsonObject) : components;
  return ajv.addSchema({ components: schemas }, 'document');
}

// A PUT may leave out what is already stored; cited rules say what AKS really insists on.
function withoutRequired(_: string, value: unknown): unknown {
  return isObject(value) && Array.isArray(value.required) ? { ...value, required: undefined } : value;
}
