import { createServer as createHttpServer } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import type { Socket } from 'node:net';
import { createSecureContext, type TlsOptions } from 'node:tls';
import type { Express } from 'express';
import type { CertificatePair } from '../certificates/ensure.js';
import { memoByObject, once } from '../core/formats/memo.js';
import { NOWHERE, parseServiceHost } from '../core/model/hosts.js';
import { hasWholeRecord, isTls, offersEd25519 } from './client-hello.js';
import { messageClassesOf } from './message-classes.js';
import { answerConnect, type ProxyOptions } from './proxy.js';
import { answerUnparsable } from './unparsable.js';

/** Unless `ca` is an empty list, Node loads its root certificates, which takes 30 ms. */
const secureOptionsOf = ({ cert, key }: CertificatePair) => ({ cert, key, ca: [] });

const contextOf = memoByObject((pair: CertificatePair) => createSecureContext(secureOptionsOf(pair)));

/** Serves HTTPS, plain HTTP and the proxy on one port. A client gets the certificate for the host name that it asks for. */
export function acceptHttpAndHttps(
  app: Express,
  defaultPair: CertificatePair,
  namedPairs: readonly CertificatePair[],
  proxy?: ProxyOptions,
): (socket: Socket) => void {
  // Closing an idle connection races with a client that is about to reuse it.
  const options = { keepAliveTimeout: 0, ...messageClassesOf(app) };
  const plain = createHttpServer(options, app).on('clientError', answerUnparsable);
  const SNICallback: TlsOptions['SNICallback'] = (name, done) => {
    const hostname = parseServiceHost(name) ? NOWHERE : name.toLowerCase();
    const pair = namedPairs.find((each) => each.hostname === hostname);
    done(null, pair && contextOf(pair));
  };
  /** Any certificate passes here, because only the Kubernetes API cares whose it is. */
  const createSecure = (requestCert: boolean) =>
    createHttpsServer(
      { ...options, ...secureOptionsOf(defaultPair), SNICallback, requestCert, rejectUnauthorized: false },
      app,
    ).on('clientError', answerUnparsable);
  const secure = once(() => createSecure(false));
  const askingForCertificate = once(() => createSecure(true));
  if (proxy) plain.on('connect', answerConnect(secure, proxy));

  return (socket) => {
    socket.on('error', () => socket.destroy());
    let start = Buffer.alloc(0);
    socket.on('data', function chooseServer(chunk: Buffer) {
      start = Buffer.concat([start, chunk]);
      if (isTls(start) && !hasWholeRecord(start)) return;
      socket.off('data', chooseServer).pause().unshift(start);
      if (isTls(start)) {
        (offersEd25519(start) ? askingForCertificate() : secure()).emit('connection', socket);
      } else {
        plain.emit('connection', socket);
        socket.resume();
      }
    });
  };
}
