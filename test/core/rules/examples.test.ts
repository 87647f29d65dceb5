import { describe, expect, test } from 'vitest';
import { memoByObject } from '../../../src/core/formats/memo.js';
import { ALL_RULES, ALL_WARNINGS } from '../../../src/core/services/index.js';
import { errorOf, expectSuccess } from '../../support/arm.js';
import { sampleOf } from '../../support/sample.js';
import { referenceOf } from './reference.js';
import { runExample } from './run-example.js';

/** The reference shows the same answers, so each example runs once. */
const refusalOf = memoByObject((examples) => runExample(examples.refused));

test('rule ids are unique', () => {
  const ids = [...ALL_RULES, ...ALL_WARNINGS].map(({ id }) => id);
  expect(ids.filter((id, index) => ids.indexOf(id) !== index)).toEqual([]);
});

describe.each(ALL_RULES)('$id', ({ id, code, sources, examples }) => {
  test('cites a public source', () => {
    expect(sources).not.toEqual([]);
    for (const source of sources) expect(source).toMatch(/^https:\/\//);
  });

  test('refuses its example, and changes nothing', async () => {
    const { response, rule, before, after } = await refusalOf(examples);
    expect({ rule, code: String(errorOf(response).code) }).toEqual({ rule: id, code });
    // Only Resource Manager's replies name the rule.
    if (response.body.kind !== 'Status') expect(response.headers['x-emulator-rule']).toBe(id);
    expect(Math.floor(response.status / 100)).toBe(4);
    expect(after).toEqual(before);
  });

  test('accepts its nearest example', async () => {
    expectSuccess((await runExample(examples.accepted)).response);
  });
});

test.each(sampleOf(ALL_RULES))('$id can be switched off', async ({ id, examples }) => {
  const { response, rule } = await runExample(examples.refused, { rules: { [id]: false } });
  expect(rule).not.toBe(id);
  expect(response.status, JSON.stringify(response.body)).toBeLessThan(500);
});

test.each(ALL_WARNINGS)('$id warns of its example, and accepts it', async ({ id, sources, examples }) => {
  expect(sources[0]).toMatch(/^https:\/\//);
  const warnedOf = async (example) => {
    const { response, warnings } = await runExample(example);
    expectSuccess(response);
    return warnings.map(({ rule }) => rule);
  };
  expect(await warnedOf(examples.refused)).toContain(id);
  expect(await warnedOf(examples.accepted)).not.toContain(id);
});

test('docs/reference/rules.md is current', async () => {
  await expect(await referenceOf(({ examples }) => refusalOf(examples))).toMatchFileSnapshot(
    '../../../docs/reference/rules.md',
  );
});
