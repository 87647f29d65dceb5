import { expect, test } from 'vitest';
import { ALL_RULES } from '../../src/core/services/index.js';
import { runCli } from './processes.js';

test('rules lists each rule on a line', async () => {
  const { stdout } = await runCli(['rules']);
  const ids = stdout
    .trimEnd()
    .split('\n')
    .map((line) => line.split(' ')[0]);
  expect(ids).toEqual(ALL_RULES.map(({ id }) => id).sort());
});

test.each(['(systempoolhasrestrictedtaint)', 'system-pool-restricted-taint'])('explain %s', async (name) => {
  const { stdout } = await runCli(['explain', name]);
  expect(stdout).toMatch(/Cause: +A System pool[^]*Fix: [^]*In force: +from 2021-09-28[^]*Source: +https:/);
});

test('explain knows the warnings that only a check gives', async () => {
  expect((await runCli(['explain', 'os-ending'])).stdout).toMatch(/^os-ending[^]*Fix: +Move the pool/);
});

test('explain knows common errors that no rule gives, and offers no rule for one that it does not know', async () => {
  const [known, unknown] = await Promise.all(
    ['ResourceGroupNotFound', 'SubscriptionNotFound'].map((code) => runCli(['explain', code])),
  );
  expect(known.stdout).toMatch(/^ResourceGroupNotFound .*\n +Cause: +The resource group[^]*Source: +https:/);
  expect(unknown).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/"SubscriptionNotFound". .* lists them all/),
  });
});

test.each([[['explain', 'taint-immutable']], [['exec', '--rule', 'taint-immutable=off', '--', 'true']]])(
  '%j suggests the nearest id',
  async (args) => {
    expect(await runCli(args)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('Did you mean "taints-immutable"?'),
    });
  },
);
