import { once } from 'node:events';
import { createServer } from 'node:https';
import { text } from 'node:stream/consumers';
import { serverCertificate } from './servers.js';

/** Stands before an emulator on a port of its own, and takes down the replies for playback.js. */
export async function startRecorder(emulator) {
  const replies = {};
  const server = createServer(serverCertificate(), async (request, response) => {
    const { method, url, headers } = request;
    // The emulator makes its links from the Host header, so they lead back here.
    const reply = await emulator.exchange(method, url, headers, await text(request));
    (replies[`${method} ${url}`] ??= []).push(reply);
    response.writeHead(reply.status, reply.headers).end(reply.text);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    port: server.address().port,
    async stop() {
      await once(server.close(), 'close');
      return replies;
    },
  };
}
