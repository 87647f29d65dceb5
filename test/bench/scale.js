import { join } from 'node:path';
import { figure, interleaved, ratioRow, row } from './report.js';
import { aCluster, clusterUrl, FOLDER, launchBare, launchEmulator, timeToFirstReply } from './servers.js';

const launchWith = (count) => launchEmulator(['--data-dir', join(FOLDER, `state-${count}`)]);

async function filled(count) {
  const server = await launchWith(count);
  await server.putGroup();
  for (let number = 0; number < count; number++) await server.send('PUT', clusterUrl(`c${number}`), aCluster());
  return server;
}

const timedPut = (name, server, count) => async (round) => {
  const startedAt = performance.now();
  await server.send('PUT', clusterUrl(`c${(round * 7919) % count}`), aCluster(round + 1));
  return { [name]: performance.now() - startedAt };
};

const timedStart = (name, launch) => async () => {
  const { server, milliseconds } = await timeToFirstReply(launch);
  await server.stop();
  return { [name]: milliseconds };
};

export async function scale() {
  const [small, large] = [await filled(100), await filled(10_000)];
  const puts = [timedPut('few', small, 100), timedPut('many', large, 10_000)];
  // The small one has served far fewer requests, and its code would be colder.
  await interleaved(1000, puts);
  const { few, many } = await interleaved(500, puts);
  ratioRow('A durable PUT among 10,000 clusters, beside one among 100', many, few, 'ms', { atMost: 1.5 });
  const megabytes = large.megabytes();
  row('Memory with 10,000 clusters', figure(megabytes, 'MB'), '', '≤ 500 MB', megabytes <= 500);
  await Promise.all([small.stop(), large.stop()]);

  const { ours, bare } = await interleaved(9, [
    timedStart('bare', launchBare),
    timedStart('ours', () => launchWith(10_000)),
  ]);
  ratioRow('Restart with 10,000 clusters', ours, bare, 'ms', { atMost: 15 });
}
