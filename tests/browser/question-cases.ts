// The question about a site, with real keys and clicks. popup.test.ts runs these under its window manager.
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { html } from '../pages/stripes.ts';
import { QUIET } from '../rig/chrome.ts';
import { questionAbout, questionPages } from '../rig/question.ts';
import { browserFor } from '../rig/system.ts';
import { until } from '../rig/until.ts';

export function questionCases(world) {
  const xdotool = (...args) => world.desk.run('xdotool', args.map(String));
  const textOf = (page) => page.evaluate('document.body.textContent');
  const inHome = (name) => join(world.desk.home, '.tabshot', name);

  /** Has an agent open a page of `host`, and gives how that ends. */
  function visit(agent, host) {
    const url = world.site.add(html('Hello')).replace('127.0.0.1', host);
    return agent.call('tab_open', { url }).then(
      () => 'opened',
      ({ code }) => code,
    );
  }

  /** Puts the real pointer on a button, once the button takes presses. */
  const pointAt = (page, label) =>
    until(`the pointer on "${label}"`, async () => {
      const { x, y, isHovered } = await page.evaluate((wanted) => {
        const button = [...document.querySelectorAll('button, label')].find((one) => one.textContent.includes(wanted));
        const { left, top, width, height } = button.getBoundingClientRect();
        const border = (outerWidth - innerWidth) / 2;
        return {
          x: (window.mozInnerScreenX ?? screenX + border) + left + width / 2,
          y: (window.mozInnerScreenY ?? screenY + outerHeight - innerHeight - border) + top + height / 2,
          isHovered: button.matches(':hover') && !button.closest('[inert]'),
        };
      }, label);
      await xdotool('mousemove', Math.round(x + Math.random() * 8), Math.round(y));
      return isHovered;
    });

  /** Goes to the question by way of the popup, which loads its page afresh. */
  async function showQuestion(question) {
    await question.evaluate('window.isOld = true');
    const popup = await world.user.openExtensionPage('popup.html');
    await world.user.hands('windows.update', (await world.user.hands('windows.getAll'))[0].id, { focused: true });
    await pointAt(popup, 'Show the question');
    await xdotool('click', 1);
    await until('the fresh page', () => question.evaluate("!window.isOld && !!document.querySelector('h1')"));
  }

  test('a question takes none of the keys that the user is typing, and the toolbar leads to it', async () => {
    const { tab, ...opened } = await world.open(html('<textarea style="width:100%;height:90vh">'), { inFront: true });
    const page = await opened.page();
    await until('the field to have the keyboard', async () => {
      await xdotool('mousemove', 200, 500, 'click', 1);
      return page.evaluate("document.hasFocus() && document.activeElement.matches('textarea')");
    });
    let [typed, question] = ['', undefined];
    const type = async () => {
      await xdotool('type', '--delay', 15, 'dear bob ');
      typed += 'dear bob ';
    };
    const visiting = visit(world.agent, 'typing.test');
    const asking = questionAbout(world.user, 'typing.test').then((found) => (question = found));
    await until('the question', () => type().then(() => question));
    await Promise.all([asking, type()]);
    await expect.poll(() => page.evaluate('document.activeElement.value'), { timeout: 10_000 }).toBe(typed);

    // A window of its own would lie unseen under the user's.
    expect(await world.user.hands('windows.getAll')).toHaveLength(1);
    await until('the badge', async () => (await question.evaluate('chrome.action.getBadgeText({})')) === '?');
    await showQuestion(question);
    await until('the question to take keys', () =>
      question.evaluate("document.hasFocus() && !!document.querySelector('button:not([inert] *)')"),
    );
    // The tab that the user had before is still the one in front for an agent.
    const { tab: front } = await world.agent.call('page_count', { tab: 'active', target: { text: 'Anything' } });
    expect(front).toBe(tab);
    // Typing that was meant for another window presses nothing. This would be "Allow for this session".
    await xdotool('key', 'a', 'Tab', 'Tab', 'space');
    await until('the keys to be over', () => question.evaluate("!document.querySelector('[inert]')"));
    await xdotool('key', 'Tab', 'Return');
    expect(await visiting).toBe('BLOCKED_BY_USER');
    await until('the question to go', async () => (await questionPages(world.user)).length === 0);
  });

  test('a question leaves the keyboard to another program too', async () => {
    let text = '';
    const report = world.site.add((request, response) => {
      const sent = new URL(request.url, world.site.origin).searchParams.get('text');
      if (sent.length > text.length) text = sent;
      response.end();
    });
    const editor = world.site.add(
      `<textarea autofocus style="width:100%;height:90vh" oninput="fetch('${report}?text=' + value)">`,
    );
    const profile = `--user-data-dir=${join(world.desk.root, 'editor')}`;
    const program = world.desk.start(browserFor('chrome').program, [
      ...QUIET,
      profile,
      '--window-size=500,400',
      `--app=${editor}`,
    ]);
    onTestFinished(() => world.desk.kill(program));
    await until('the editor to have the keyboard', () => xdotool('type', 'a').then(() => text));

    const visiting = visit(world.agent, 'editor.test');
    const question = await questionAbout(world.user, 'editor.test');
    await xdotool('type', '--delay', 15, 'dearbob');
    await until('the text', () => text.endsWith('dearbob'));
    await question.evaluate("setTimeout(() => document.querySelector('button').click())");
    expect(await visiting).toBe('BLOCKED_BY_USER');
    await until('the question to go', async () => (await questionPages(world.user)).length === 0);
  });

  test('questions come one at a time, clicks that go on answer only the first, and a failed answer says why', async () => {
    onTestFinished(() => world.desk.configure());
    const other = await world.desk.agent({ name: 'other agent' });
    onTestFinished(other.close);
    const first = visit(world.agent, 'www.first.test');
    const question = await questionAbout(world.user, 'www.first.test');
    const second = visit(other, 'second.test');
    const popup = await world.user.openExtensionPage('popup.html');
    await until('both to wait', async () => /first\.test.*1 more/.test(await textOf(popup)));
    expect(await questionPages(world.user)).toHaveLength(1);

    await showQuestion(question);
    await pointAt(question, 'Answer for all of first.test');
    await xdotool('click', 1);
    await pointAt(question, 'Always allow');
    await xdotool('click', '--repeat', 14, '--delay', 100, 1);
    expect(await first).toBe('opened');
    await questionAbout(world.user, 'second.test');
    expect(JSON.parse(readFileSync(inHome('config.json'), 'utf8')).allowedHosts).toEqual(['first.test']);

    // A folder in the place of its lock keeps the config from being written.
    rmSync(inHome('config.lock'));
    mkdirSync(inHome('config.lock'));
    onTestFinished(() => rmSync(inHome('config.lock'), { recursive: true }));
    await pointAt(question, 'Never allow');
    await xdotool('click', 1);
    await until('the reason', async () => /not saved.*config\./s.test(await textOf(question)));
    await xdotool('key', 'ctrl+w');
    expect(await second).toBe('BLOCKED_BY_USER');
  });
}
