// The yardstick for real clients: a node:https server that does nothing but repeat what the emulator once answered them.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';

const { cert, key, port, replies } = JSON.parse(readFileSync(process.argv[2], 'utf8'));

function answer(request, response) {
  // A request can get several replies in turn, such as a 404 and later a 200. They go round, for the next run.
  const turns = replies[`${request.method} ${request.url}`];
  const { status, headers, text } = turns.shift();
  turns.push({ status, headers, text });
  request.resume().on('end', () => response.writeHead(status, headers).end(text));
}

createServer({ cert, key, ca: [] }, answer).listen(port, '127.0.0.1', () =>
  console.log(`listening on https://localhost:${port}`),
);
