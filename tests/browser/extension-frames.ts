// Chrome takes the debugger from a tab while another extension has a frame in it. The pages here play a password
// manager, with a frame of the rig's second extension.
import { expect, onTestFinished, test } from 'vitest';
import { decode } from '../rig/pixels.ts';
import { until } from '../rig/until.ts';

const GREEN = [0, 255, 0];

/** A menu over the rest of the form for as long as a field has the focus. It repairs whatever is done to its markup. */
const manager = (url, { stays = false } = {}) => `<script>
  const host = document.createElement('manager-menu');
  const root = host.attachShadow({ mode: 'closed' });
  const repairs = new MutationObserver(show);
  function show() {
    repairs.disconnect();
    const menu = Object.assign(document.createElement('iframe'), { src: '${url}' });
    menu.style.cssText = 'all:initial;position:fixed;inset:30px 0 0;width:100%;height:100%;background:#f00'.replace(/;|$/g, '!important;');
    root.replaceChildren(menu);
    document.documentElement.append(host);
    repairs.observe(root, { subtree: true, childList: true, attributes: true });
  }
  addEventListener('focusin', ({ target }) => target.matches('input') && show());
  ${stays ? 'show()' : "addEventListener('focusout', () => host.remove())"};
</script>`;

const form = (autofocus = '') => `<!doctype html><body style="margin:0;background:rgb(${GREEN})">
  <form onsubmit="event.preventDefault(); out.textContent = ['Sent', email.value, word.value, clicks].join(' ')">
  <input id="email" style="display:block;height:20px" ${autofocus}><input id="word" style="margin-top:40px">
  <button>Sign in</button></form><p id="out"></p>
  <script>var clicks = []; onclick = (event) => clicks.push(event.isTrusted); console.error('Logged')</script>`;

export function extensionFrameTests(world) {
  const call = (tool, args) => world.agent.call(tool, args);
  const menuUrl = () => world.user.hands('runtime.getURL', 'frame.html');
  const hasMenu = async () => {
    const session = await world.user.driver.target().createCDPSession();
    const { targetInfos } = await session.send('Target.getTargets').finally(() => session.detach());
    return targetInfos.some(({ url }) => url.endsWith('/frame.html'));
  };
  async function picture() {
    const { image, width } = await call('page_screenshot', { format: 'png' });
    return { width, colour: (await decode(image)).at(250, 120) };
  }
  async function signIn() {
    const fields = [
      { target: { selector: '#email' }, text: 'ada' },
      { target: { selector: '#word' }, text: 'lovelace' },
    ];
    expect((await call('page_fill', { fields })).warnings).toEqual([]);
    for (const selector of ['#email', 'button'])
      expect((await call('page_click', { target: { selector } })).warnings).toEqual([]);
    expect((await call('page_snapshot')).tree).toContain('Sent ada lovelace true,true');
  }

  test.each([false, true])(
    "a password manager's menu stops no fill, click or emulation (in front: %s)",
    async (inFront) => {
      onTestFinished(() => call('session_end'));
      const closesOnBlur = '<script>email.onblur = () => email.value || email.remove()</script>';
      await world.open(form() + closesOnBlur + manager(await menuUrl()), { inFront });
      await call('page_emulate', { viewport: { width: 400, height: 500 } });
      await signIn();
      await call('page_click', { target: { selector: '#email' } });
      expect(await picture()).toEqual({ width: 400, colour: GREEN });
    },
  );

  test('nor does a menu in a frame of another site', async () => {
    const inner = world.site.add(form() + manager(await menuUrl()), world.site.other);
    await world.open(`<iframe src="${inner}"></iframe>`);
    await signIn();
  });

  test("nor does a menu with no `src`, and the page's own frame with none stays", async () => {
    const own = world.site.add('<p>Bank', world.site.other);
    await world.open(`${form()}<script>
      function addFrame(url) {
        const frame = document.body.appendChild(document.createElement('iframe'));
        frame.contentWindow.location = url;
        return frame;
      }
      addFrame('${own}');
      let menu;
      for (const field of [email, word]) field.onfocus = () => (menu = addFrame('${await menuUrl()}'));
      addEventListener('focusout', () => menu.remove())</script>`);
    await signIn();
    expect((await call('page_snapshot')).tree).toContain('Bank');
  });

  test('a tab behind gives its picture and console though the menu was there first, and gets the menu back', async () => {
    const url = world.site.add(form('autofocus') + manager(await menuUrl(), { stays: true }));
    const { id: tab } = await world.user.hands('tabs.create', { url, active: false });
    onTestFinished(() => world.user.hands('tabs.remove', tab));
    await until('the menu', hasMenu);
    expect((await call('page_console', { tab })).entries).toMatchObject([{ text: 'Logged' }]);
    expect((await picture()).colour).toEqual(GREEN);
    await until('the menu to be back', hasMenu);
  });

  test.each(['#text', '#email'])(
    'the user gets their menu in a tab that is held since a click on %s',
    async (selector) => {
      const { page } = await world.open(`${form()}<p id="text">Text${manager(await menuUrl())}`, { inFront: true });
      await call('page_click', { target: { selector } });
      // This completes the click's record, so that no picture is under way as the user comes.
      await call('page_scroll', { to: { x: 0, y: 0 } });
      expect(await hasMenu()).toBe(false);
      await (await page()).mouse.click(10, 10);
      await until('the menu', hasMenu);
      await (await page()).keyboard.type('ada');
      await call('page_snapshot');
      expect(await hasMenu()).toBe(true);
    },
  );
}
