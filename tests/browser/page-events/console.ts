import { expect, onTestFinished, test } from 'vitest';
import { until } from '../../rig/until.ts';
import { recordedSession } from './trail.ts';

const script = (text) => (_request, response) =>
  response.writeHead(200, { 'content-type': 'text/javascript' }).end(text);

/** `world` is from `useActions`. */
export function consoleCases(world, name) {
  const { call, show, click, fill } = world;
  const read = async (args) => (await call('page_console', args)).entries;
  const entry = (source, words, rest) =>
    expect.objectContaining({ source, text: expect.stringMatching(words), ...rest });

  test('the console says why a page is blank', async () => {
    const trail = await recordedSession(world);
    const broken = world.site.add(script('\n\nconst = 1'));
    const throwing = world.site.add(script('null.render()'));
    const indexPage = world.site.add('<!doctype html>');
    const frame = world.site.add('<script>console.error("in the frame")</script>', world.site.other);
    const { tab } = await show(`<meta http-equiv="content-security-policy" content="script-src 'self' 'nonce-a'">
      <script nonce=a>console.log('%cfirst %s', 'color:red', 'of all', { n: 1, list: ['a'], get no() { window.ran = 1 } }); console.debug('fine print');
        for (let i = 0; i < 3; i++) console.warn('again'); Promise.reject(new RangeError('unhandled'))</script>
      <script src="${broken}"></script><script src="/missing.js"></script><script>blockedInline()</script>
      <script type=module src="${indexPage}"></script><script type=module src="${throwing}"></script><iframe src="${frame}"></iframe>`);
    const entries = await read();
    expect(entries).toEqual(
      expect.arrayContaining([
        // Firefox shows an extension none of a page's getters.
        expect.objectContaining({
          source: 'console',
          text: `first of all {n: 1, list: ["a"]${name === 'chrome' ? ', no: (getter)' : ''}}`,
          level: 'info',
          line: 2,
        }),
        entry('console', /^again$/, { level: 'warning', count: 3 }),
        entry('console', /^in the frame$/, { url: frame }),
        entry('exception', /^Uncaught SyntaxError/, { url: broken, line: 3 }),
        entry('exception', /^Uncaught TypeError/, { url: throwing }),
        entry('exception', /^Uncaught \(in promise\) RangeError: unhandled/),
        entry('request', /404/, { url: `${world.site.origin}/missing.js` }),
        entry('browser', /Content Security Policy/),
        expect.objectContaining({ text: expect.stringContaining('text/html'), url: indexPage }),
      ]),
    );
    expect(JSON.stringify(entries)).not.toMatch(/fine print|favicon/);
    expect(await read({ level: 'error' })).toEqual(entries.filter(({ level }) => level === 'error'));
    expect(await read({ level: 'debug' })).toHaveLength(entries.length + 1);
    const reads = (await trail()).filter(({ tabId, eventDetails }) => tabId === tab && eventDetails.tool);
    expect(reads).toMatchObject([{ eventType: 'page_read', eventDetails: { tool: 'page_console' } }]);

    await call('page_navigate', {
      url: world.site.add('<script>for (let i = 1; i <= 3000; i++) console.log("line", i)</script>'),
    });
    const flood = await call('page_console');
    expect([flood.entries.length, flood.entries.at(-1).text, flood.truncated]).toEqual([100, 'line 3000', true]);
  });

  test('the console has nothing that a sensitive field holds or held, and no key', async () => {
    await show(`<form onsubmit="console.log(JSON.stringify({ sent: word.value }), encodeURIComponent(word.value)); this.remove(); return false">
      <input id=word type=password oninput="for (let n = 1; n <= value.length; n++) console.log('typed', value.slice(0, n))"><button>Send</button></form>
      <script>console.log('ready'); fetch('/api?access_token=sesame1'); console.log({ apiKey: 'sesame2' })</script>`);
    await fill('input', 'quokka "9"');
    await click('button');
    const entries = await read();
    expect(JSON.stringify(entries)).not.toMatch(/typed q|quo|sesame/);
    expect(entries).toEqual(
      expect.arrayContaining([entry('console', /^ready$/), entry('console', /^\{"sent":"…"\} …$/)]),
    );
  });

  test("the console of the user's own tab is read, or said to be unknown, and has nothing of a closed frame", async () => {
    const closed = world.site.add(
      '<script>console.error("closed site")</script>',
      world.site.origin.replace('127.0.0.1', 'other.test'),
    );
    const url = world.site.add(
      `<script>console.error('earlier'); const first = [alert, console.log]; setTimeout(() => { document.title = first[0] === alert && first[1] === console.log ? 'untouched' : 'hooked' }, 300)</script><iframe src="${closed}"></iframe>`,
    );
    await show('Mine');
    const { id: tab } = await world.user.hands('tabs.create', { url, active: false });
    onTestFinished(() => world.user.hands('tabs.remove', tab));
    await until('the load', async () => {
      const { status, title } = await world.user.hands('tabs.get', tab);
      return status === 'complete' && /^(untouched|hooked)$/.test(title);
    });
    expect((await world.user.hands('tabs.get', tab)).title).toBe('untouched');
    const { entries, warnings } = await call('page_console', { tab });
    expect(entries.map(({ text }) => text)).toEqual(name === 'chrome' ? ['earlier'] : []);
    expect(warnings.some((warning) => /unknown.*reload/.test(warning))).toBe(name === 'firefox');
  });
}
