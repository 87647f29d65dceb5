import { expect, test } from 'vitest';
import { armClient } from '../support/arm.js';

const asBrowser = { apiVersion: '', headers: { authorization: '' } };

test('the page and the files that it names need no token, and stay out of the log and the journal', async () => {
  const arm = await armClient();
  const page = await arm.get('/', asBrowser);
  expect([page.status, page.type]).toEqual([200, 'text/html']);
  const links = [...page.text.matchAll(/(?:href|src)="([^"]+)"/g)].map(([, link]) => link);
  const files = await Promise.all(links.map((link) => arm.get(link, asBrowser)));
  expect(files.map(({ status, type }) => [status, type])).toEqual([
    [200, 'image/svg+xml'],
    [200, 'text/css'],
    [200, 'text/javascript'],
  ]);
  expect(arm.log).toEqual([expect.stringContaining('201 PUT')]);
  expect((await arm.control('GET', 'requests')).body.value).toHaveLength(1);
});

test('its policy allows nothing inline, nothing from outside, no frame around it and no markup from strings', async () => {
  const { headers } = await (await armClient()).get('/', asBrowser);
  const directives = headers['content-security-policy'].split('; ');
  expect(directives).toEqual(
    expect.arrayContaining(["default-src 'none'", "frame-ancestors 'none'", "require-trusted-types-for 'script'"]),
  );
  const sources = directives.filter((each) => each.includes('-src ')).flatMap((each) => each.split(' ').slice(1));
  expect(new Set(sources)).toEqual(new Set(["'none'", "'self'"]));
});

test('only the listed files are served', async () => {
  const arm = await armClient();
  for (const name of ['index.html', 'main.js/more']) {
    expect((await arm.get(`/_emulator/page/${name}`)).body.error.code).toBe('UnknownControl');
  }
  expect((await arm.get('/_emulator/page/..%2findex.js')).clientError).toBe(true);
});

test('other requests for the root go on to ARM', async () => {
  const arm = await armClient();
  expect((await arm.get('/?API-Version=2022-01-01', { apiVersion: '' })).status).toBe(501);
  expect((await arm.post('/', undefined, asBrowser)).status).toBe(401);
});
