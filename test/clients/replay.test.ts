import { existsSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { run, startCli } from '../cli/processes.js';
import { isWhole, sampleOf } from '../support/sample.js';

const RUNNER = '../shared/tools/replay.mjs';
const RECORDINGS = '../shared/recordings';

// Just under the figures of docs/measurements.md. Raise them together. A sample's scores are less steady.
const FLOOR = isWhole ? { status: 99.8, fields: 98.7, defaults: 97.7 } : { status: 99, fields: 98, defaults: 97 };

// The recorder replaced the names of two Windows pools with placeholders of 7 characters, one more than AKS takes.
const KNOWN_REFUSALS = [
  'PUT managedClusters/agentPools: 201 -> 400 WindowsAgentPoolNameTooLong',
  'GET managedClusters/agentPools: 200 -> 404 NotFound',
];

test('the recordings of real AKS replay as well as before, and no further recorded success is refused', async ({
  skip,
}) => {
  skip(!existsSync(RUNNER), 'the reference material in ../shared is absent');
  const { port } = await startCli(['--memory', '--quiet']);
  const endpoint = `http://localhost:${port}`;
  const files = sampleOf(readdirSync(RECORDINGS).filter((name) => name.endsWith('.json')));
  const { stdout, stderr } = await run(process.execPath, [
    RUNNER,
    '--json',
    '--endpoint',
    endpoint,
    ...files.map((name) => `${RECORDINGS}/${name}`),
  ]);
  expect(stderr).toBe('');
  const summary = JSON.parse(stdout);
  for (const [score, floor] of Object.entries(FLOOR)) expect(summary[score], score).toBeGreaterThanOrEqual(floor);
  const refused = summary.mismatches.filter(({ kind, path }) => kind === 'status' && /: 2\d\d.* -> [45]/.test(path));
  expect(refused.filter(({ path, count }) => !KNOWN_REFUSALS.includes(path) || count > 2)).toEqual([]);
  expect(summary.setupRefused).toBe(0);
});
