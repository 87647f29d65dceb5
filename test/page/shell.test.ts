import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { curlScript } from '../../src/page/gallery/curl.js';
import { inEmulatorShell, portOf } from '../../src/page/shared/shell.js';

// With no PATH, the shell has only the functions that a test gives it.
const sh = (script) => spawnSync('/bin/sh', ['-c', script], { encoding: 'utf8', env: { PATH: '/nonexistent' } }).stdout;

test('curl gets the path, headers and body exactly, whatever they hold', () => {
  const awkward = `it's "$HOME" \`echo a\` $(echo b) \\n ! * '\\''`;
  const request = { method: 'PUT', path: `/${awkward}`, apiVersion: '1', headers: { 'x-note': awkward }, body: {} };
  const script = curlScript({ setup: [], request }, 'localhost:1', `@${awkward}\n{group}`);
  const calls = sh(`curl() { printf '%s\\0' "$@"; printf '\\1'; }\n${script}`).split('\x01');
  const words = calls[1].split('\0');
  const group = /\/subscriptions\/[^/]+\/resourceGroups\/demo/.exec(script)[0];
  expect(words).toContain(`http://localhost:1${group}/${awkward}?api-version=1`);
  expect(words).toContain(`x-note: ${awkward}`);
  expect(words.slice(-3, -1)).toEqual(['--data-raw', `@${awkward}\n${group}`]);
});

test("a client's commands run only once the shell points at the emulator", () => {
  const commands = inEmulatorShell('9000', ['echo "$flags"', 'echo second']);
  expect(sh(commands)).toBe('');
  // sh takes no dash in a function's name.
  const withCommand = `emulator() { echo "flags='$*'"; }\n${commands.replace('aks-emulator', 'emulator')}`;
  expect(sh(withCommand)).toBe('env --port 9000\nsecond\n');
});

test('the port is named unless it is the default', () => {
  const commandFor = (url) => inEmulatorShell(portOf(new URL(url)), []);
  expect(commandFor('http://localhost:8443')).not.toContain('--port');
  expect(commandFor('https://localhost')).toContain('--port 443');
});
