import { expect, onTestFinished, test } from 'vitest';
import { until } from '../../rig/until.ts';
import { recordedSession } from './trail.ts';

const GUARDED = `<title>Draft</title><input style="width:90%;height:300px"><a href="/elsewhere">Away</a>
  <script>addEventListener('beforeunload', (event) => event.preventDefault())</script>`;

/** `world` is from `useActions`. */
export function dialogCases(world, name) {
  const { call, show, click, tree } = world;
  const fails = (tool, args) => world.agent.fails(tool, args);
  const hands = (...args) => world.user.hands(...args);
  /** A script that the page runs once the test has called `release`. */
  function later(code) {
    const waiting = [];
    const url = world.site.add((_request, response) => waiting.push(response));
    const release = async () => (await until('the page to ask', () => waiting.shift())).end();
    return { script: `fetch('${url}', { mode: 'no-cors' }).then(() => { ${code} })`, release };
  }

  test('dialogs that follow each other are named, block other calls, get their answers and are in the trail', async () => {
    const trail = await recordedSession(world);
    await show(`<p id=out></p><button onclick="window.runs = (window.runs ?? 0) + 1; alert('Saved');
      out.textContent = JSON.stringify([confirm('Remove it?'), confirm('Sure?'), prompt('Name?', 'x'), prompt('Kept?', 'as is'), prompt('Password?'), runs])">Go</button>`);
    expect((await fails('page_dialog', { accept: true })).code).toBe('INVALID_INPUT');
    expect(await click('button')).toMatchObject({ dialog: { type: 'alert', message: 'Saved' }, warnings: [] });
    for (const [tool, args] of [
      ['page_screenshot'],
      ['page_snapshot'],
      ['page_console'],
      ['page_press', { key: 'a' }],
      ['page_navigate', { history: 'reload' }],
    ])
      expect(await fails(tool, args), tool).toEqual({
        code: 'DIALOG_OPEN',
        message: expect.stringContaining('"Saved"'),
      });
    expect((await call('page_dialog')).dialog).toEqual({ type: 'confirm', message: 'Remove it?' });
    for (const args of [{}, { accept: true, text: 'no prompt' }])
      expect((await fails('page_dialog', args)).code).toBe('INVALID_INPUT');
    await call('page_dialog', { accept: false });
    expect((await call('page_dialog', { accept: true })).dialog).toEqual({ type: 'prompt', message: 'Name?' });
    await call('page_dialog', { accept: true, text: 'Zoë' });
    await call('page_dialog', { accept: true });
    const last = await call('page_dialog', { accept: true, text: 'hunter', look: true });
    expect([last.dialog, last.warnings, last.image.length > 0]).toEqual([undefined, [], true]);
    expect((await tree()).replaceAll('\\', '')).toContain('[false,true,"Zoë","as is","hunter",1]');

    const answered = (await trail()).filter(({ eventType }) => eventType === 'dialog');
    expect(
      answered.map(({ eventDetails: { dialog, inputValue } }) => [dialog.message, dialog.accepted, inputValue]),
    ).toEqual([
      ['Saved', true, null],
      ['Remove it?', false, null],
      ['Sure?', true, null],
      ['Name?', true, 'Zoë'],
      ['Kept?', true, null],
      ['Password?', true, null],
    ]);
    expect(answered.at(-1).frameMissing).toBeUndefined();
  });

  test('a dialog on load, in a frame of another site or long after the action can be answered, and a tab with one closed', async () => {
    const timer = later("alert('Late')");
    const frame = world.site.add(
      `<button onclick="this.textContent = 'said ' + confirm('Inner?')">Inner</button>`,
      world.site.other,
    );
    const url = world.site.add(
      `<p id=out></p><script>out.textContent = 'on load ' + confirm('Welcome?')</script><iframe src="${frame}"></iframe><button onclick="${timer.script}">Later</button>`,
    );
    const { tab, ...opened } = await call('tab_open', { url });
    onTestFinished(() => hands('tabs.remove', tab).catch(() => {}));
    expect(opened).toMatchObject({ url, dialog: { type: 'confirm', message: 'Welcome?' }, warnings: [] });
    await call('page_dialog', { accept: true });
    expect((await click({ text: 'Inner' })).dialog).toEqual({ type: 'confirm', message: 'Inner?' });
    await call('page_dialog', { accept: true });
    expect(await tree()).toMatch(/on load true.*said true/s);
    expect((await call('page_navigate', { history: 'reload' })).dialog.message).toBe('Welcome?');
    await call('page_dialog', { accept: false });
    await click({ text: 'Later' });
    const waiting = fails('page_wait', { target: { text: 'never' }, timeoutMs: 30_000 });
    await timer.release();
    expect(await waiting).toEqual({ code: 'DIALOG_OPEN', message: expect.stringContaining('"Late"') });
    expect((await hands('tabs.get', tab)).active).toBe(false);
    await call('tab_close', { tab });
  });

  test('a dialog from a site that is not allowed shows no text, and can only be dismissed', async () => {
    const asking = later("frames[0].confirm('Closed text')");
    const frame = world.site.add(`<iframe></iframe><script>${asking.script}</script>`, world.site.other);
    await show(`<iframe src="${frame}"></iframe><button>Hold</button>`);
    await click('button');
    world.desk.configure({ blockedHosts: ['localhost'] });
    onTestFinished(() => world.desk.configure());
    await asking.release();
    const { message } = await until('the dialog', async () => {
      const error = await fails('page_snapshot');
      return error.code === 'DIALOG_OPEN' && error;
    });
    expect(message).not.toContain('Closed text');
    expect((await fails('page_dialog', { accept: true })).code).toBe('BLOCKED_BY_USER');
    await call('page_dialog', { accept: false });
  });

  test('the user can answer a dialog that the agent has caused', async () => {
    const { tab, page } = await world.open(
      `<button onclick="this.textContent = 'said ' + confirm('Yours?')">Ask</button>`,
    );
    const usersPage = await page();
    const shown = new Promise((resolve) => usersPage.once('dialog', resolve));
    await click('button');
    await hands('tabs.update', tab, { active: true });
    const dialog = await shown;
    if (name === 'firefox') {
      await until('the dialog to count as the user’s', async () =>
        /only the user/.test((await fails('page_snapshot')).message),
      );
      expect((await fails('page_dialog', { accept: false })).code).toBe('UNSUPPORTED_IN_BROWSER');
    }
    await dialog.accept();
    await until('the page to go on', async () => (await tree()).includes('said true'));
  });

  const ASKS = `<button onclick="const said = confirm('Sure?'); alert('Kept'); document.title = 'said ' + said">Ask</button>`;
  const dialogsIn = async (trail) => (await trail()).flatMap(({ eventDetails }) => eventDetails.dialog ?? []);

  test.each(['session', 'host'])('the dialogs of a tab behind are dismissed when the %s ends', async (what) => {
    const trail = await recordedSession(world);
    const { tab } = await show(ASKS);
    await click('button');
    const pid = world.user.hostPid();
    if (what === 'host') process.kill(pid, 'SIGKILL');
    else await call('session_end');
    await until('the page to go on', async () => (await hands('tabs.get', tab)).title === 'said false', 10);
    await expect
      .poll(() => dialogsIn(trail), { timeout: 20_000 })
      .toEqual([
        { type: 'confirm', message: 'Sure?', accepted: false, unanswered: 'dismissed' },
        { type: 'alert', message: 'Kept', accepted: false, unanswered: 'dismissed' },
      ]);
    if (what === 'host')
      await until('a new host', async () => (world.user.hostPid() ?? pid) !== pid && call('tab_list'));
  });

  test('the dialog of the tab in front is left to the user when the session ends', async () => {
    const trail = await recordedSession(world);
    const { page } = await world.open(`<button onclick="document.title = confirm('Yours?')">Ask</button>`, {
      inFront: true,
    });
    const usersPage = await page();
    const shown = new Promise((resolve) => usersPage.once('dialog', resolve));
    await click('button');
    await call('session_end');
    await expect
      .poll(() => dialogsIn(trail), { timeout: 10_000 })
      .toEqual([{ type: 'confirm', message: 'Yours?', accepted: false, unanswered: 'shown' }]);
    await (await shown).accept();
    await until('the answer', async () => (await usersPage.title()) === 'true');
  });

  test('a page that asks whether to leave keeps its tab, and the user keeps theirs', async () => {
    const { id: users } = await hands('tabs.create', {});
    onTestFinished(() => hands('tabs.remove', users));
    const { tab, url, page } = await world.open(GUARDED, { inFront: true });
    const usersPage = await page();
    await usersPage.mouse.click(50, 50);
    await usersPage.keyboard.type('draft');
    await hands('tabs.update', users, { active: true });
    const asked = [];
    usersPage.on('dialog', (dialog) => asked.push(dialog));
    async function answer(accept) {
      const dialog = await until('the question', () => asked.shift());
      expect((await fails('tab_close', { tab })).code).toBe('DIALOG_OPEN');
      expect((await hands('tabs.get', users)).active).toBe(true);
      if (name === 'chrome') return call('page_dialog', { accept });
      expect((await fails('page_dialog', { accept })).code).toBe('UNSUPPORTED_IN_BROWSER');
      await (accept ? dialog.accept() : dialog.dismiss());
      if (!accept) await until('the page to answer', () => tree());
    }
    const asks = { dialog: { type: 'beforeunload' }, warnings: [expect.stringContaining('asking whether to leave')] };
    expect(await call('page_navigate', { url: world.site.add('Next') })).toMatchObject({ ...asks, url });
    expect((await answer(false))?.warnings ?? []).toEqual([]);
    expect(await fails('tab_close', { tab })).toEqual({ code: 'DIALOG_OPEN', message: asks.warnings[0] });
    await answer(false);
    expect(await click('a')).toMatchObject(asks);
    const left = await answer(true);
    if (name === 'chrome') expect(left.navigated.url).toBe(`${world.site.origin}/elsewhere`);
  });

  if (name === 'firefox') {
    test("a dialog that a page's policy keeps from the agent is named, and is the user's", async () => {
      await show(
        `<meta http-equiv="content-security-policy" content="connect-src 'none'"><button onclick="confirm('Strict?')">Ask</button>`,
      );
      expect(await click('button')).toMatchObject({
        dialog: { type: 'confirm', message: 'Strict?' },
        warnings: [expect.stringContaining('only the user')],
      });
    });
  }
}
