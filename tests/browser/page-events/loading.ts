import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { slowly } from '../../rig/site.ts';
import { until } from '../../rig/until.ts';

const answering = (status, headers, body) => (_request, response) => response.writeHead(status, headers).end(body);

async function selfSigned() {
  const flags = '-x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=localhost -keyout -';
  const pem = execFileSync('openssl', ['req', ...flags.split(' ')], { stdio: 'pipe' });
  const server = createServer({ key: pem, cert: pem }, answering(200, {}, 'Secure')).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { url: `https://127.0.0.1:${server.address().port}/`, server };
}

/** `world` is from `useActions`. */
export function loadingCases(world) {
  const { call, show, click } = world;
  const fails = (tool, args) => world.agent.fails(tool, args);
  const hands = (...args) => world.user.hands(...args);
  const tabIds = async () => (await hands('tabs.query', {})).map(({ id }) => id);
  const attachment = (filename) =>
    world.site.add(
      answering(200, { 'content-disposition': `attachment; filename*=UTF-8''${encodeURI(filename)}` }, 'a,b'),
    );

  test('a download is named, however it began, and leaves no empty tab', async () => {
    const archive = world.site.add(answering(200, { 'content-type': 'application/zip' }, 'PK'));
    const exporting = `Object.assign(document.createElement('a'), { download: 'made.csv', href: window.URL.createObjectURL(new Blob(['a'])) }).click()`;
    const { tab } =
      await show(`<a href="${attachment('Köln.csv')}">By header</a> <a href="${archive}" download="named.zip">By attribute</a>
      <a href="${attachment('new-tab.csv')}" target=_blank>In a new tab</a> <button onclick="${exporting}">Export</button>`);
    const before = await tabIds();
    const named = (filename) => ({ filename, path: join(world.desk.home, 'Downloads', filename) });
    const saved = (filename) => until(filename, () => existsSync(named(filename).path));
    for (const [text, filename] of [
      ['By header', 'Köln.csv'],
      ['By attribute', 'named.zip'],
      ['In a new tab', 'new-tab.csv'],
      ['Export', 'made.csv'],
    ]) {
      expect(await click({ text }), text).toEqual({ tab, download: named(filename), warnings: [] });
      await saved(filename);
    }
    const opened = await call('tab_open', { url: attachment('opened.csv') });
    expect([opened.tab, opened.download, opened.warnings]).toEqual([undefined, named('opened.csv'), []]);
    const redirect = world.site.add(answering(302, { location: archive }));
    expect(await call('page_navigate', { url: redirect })).toMatchObject({ tab, download: {}, warnings: [] });
    await saved('opened.csv');
    await until('the empty tabs to close', async () => `${await tabIds()}` === `${before}`);
  });

  test('a load that brings no page names its cause, and a tab that waits for the user stays open behind', async () => {
    const { url: untrusted, server } = await selfSigned();
    const { url: refused, server: closed } = await selfSigned();
    closed.close();
    onTestFinished(() => void server.close());
    const signIn = world.site.add((request, response) =>
      answering(
        request.headers.authorization ? 200 : 401,
        { 'www-authenticate': 'Basic realm=a' },
        'In',
      )(request, response),
    );
    const noContent = world.site.add(answering(204));
    const { tab } = await show(`<a href="${refused}">Refused</a>`);
    const before = await tabIds();
    onTestFinished(
      async () =>
        void (await hands(
          'tabs.remove',
          (await tabIds()).filter((id) => !before.includes(id)),
        )),
    );
    const [front] = await hands('tabs.query', { active: true });
    const failure = (words) => ({ code: 'NAVIGATION_FAILED', message: expect.stringMatching(words) });

    expect(await fails('page_navigate', { url: noContent })).toEqual(failure(/HTTP 204/));
    expect((await click('a')).warnings).toEqual([expect.stringContaining('connection was refused')]);
    expect(await fails('page_navigate', { url: world.site.add(answering(500, { 'content-length': 0 })) })).toEqual(
      failure(/HTTP (500|error)/),
    );
    expect(await fails('tab_open', { url: noContent })).toEqual(failure(/HTTP 204/));
    for (const [url, words] of [
      [untrusted, /certificate.*Tab \d+ stays open/],
      [signIn, /sign in.*Tab \d+ stays open/],
    ]) {
      const error = await fails('tab_open', { url });
      expect(error).toEqual(failure(words));
      expect(await tabIds()).toContain(Number(/Tab (\d+)/.exec(error.message)[1]));
      if (url === untrusted) expect(await fails('tab_open', { url })).toEqual(error);
    }
    expect((await hands('tabs.get', front.id)).active).toBe(true);
    const withPassword = signIn.replace('127.0.0.1', 'name:word@localhost');
    expect(await call('page_navigate', { tab, url: withPassword })).toMatchObject({ status: 200 });
  });

  test('a navigation that the old page cancels is an error, and one that it only rewrites its address during is none', async () => {
    const slow = () => world.site.add(slowly(600, 'text/html', '<title>Slow</title>'));
    const onLeaving = (code) => `<script>addEventListener('beforeunload', () => { ${code} }, { once: true })</script>`;
    await show(onLeaving(`setTimeout(() => location.assign('${world.site.add('Other')}'))`));
    const { message } = await fails('page_navigate', { url: world.site.add(() => {}) });
    expect(message).toContain('cancelled the navigation');
    await show(onLeaving("setTimeout(() => history.replaceState(null, '', '?saved'), 100)"));
    expect((await call('page_navigate', { url: slow() })).title).toBe('Slow');
  });
}
