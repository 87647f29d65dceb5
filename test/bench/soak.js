import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { figure, median, row } from './report.js';
import { aCluster, clusterUrl, FOLDER, launchEmulator } from './servers.js';

const WRITES = 200_000;
const SAMPLE_EVERY = 5000;
/** The garbage collector lets memory swing by about this much. */
const LEVEL = 1.1;

const kilobytesIn = (folder) =>
  readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0) / 1024;

export async function soak() {
  const folder = join(FOLDER, 'state-soak');
  const server = await launchEmulator(['--data-dir', folder]);
  await server.putGroup();
  const [memory, disk] = [[], []];
  for (let write = 1; write <= WRITES; write++) {
    await server.send('PUT', clusterUrl('c'), aCluster(write));
    if (write % SAMPLE_EVERY > 0) continue;
    memory.push(server.megabytes());
    disk.push(kilobytesIn(join(folder, 'documents')));
  }
  await server.stop();

  for (const [what, samples, unit] of [
    ['memory', memory, 'MB'],
    ['disk', disk, 'KB'],
  ]) {
    const quarter = samples.length / 4;
    const [second, last] = [median(samples.slice(quarter, 2 * quarter)), median(samples.slice(-quarter))];
    const measure = `200,000 durable writes to one cluster: ${what} in the last quarter, beside the second`;
    row(measure, figure(last, unit), figure(second, unit), 'level', last <= LEVEL * second);
  }
}
