import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { flat, html, LIME, PINK, rgb, stack, tones } from '../pages/stripes.ts';
import { BROWSERS } from '../rig/desktop.ts';
import { decode, near } from '../rig/pixels.ts';
import { useBrowser } from '../rig/suite.ts';
import { until } from '../rig/until.ts';
import { pointingCases } from './causes/pointing.ts';
import { questionCases } from './question-cases.ts';

const textOf = (popup) => popup.evaluate(() => document.body.textContent);
const press = (popup, label) =>
  until(label, () =>
    popup.evaluate((wanted) => {
      const control = [...document.querySelectorAll('button, label')].find(
        (one) => one.textContent.includes(wanted) && !one.disabled,
      );
      control?.click();
      return control !== undefined;
    }, label),
  );

describe.each(BROWSERS)('%s', (name) => {
  const world = useBrowser(name, { windowManager: true });
  const key = (...keys) => world.desk.run('xdotool', ['key', '--delay', '80', ...keys]);
  const saved = () =>
    readdirSync(join(world.desk.home, 'browsentic/screenshot')).filter((file) => !file.startsWith('.'));
  /** The picture that `act` makes the extension save. */
  async function pictureFrom(act) {
    const before = await Promise.resolve()
      .then(saved)
      .catch(() => []);
    await act();
    const file = await until('a new picture', () => saved().find((one) => !before.includes(one)));
    const path = join(world.desk.home, 'browsentic/screenshot', file);
    return { path, ...(await decode(path)) };
  }

  test('the shortcut saves the full page at full size, and leaves the keyboard to the page', async () => {
    const page = await (await world.open(html(stack(tones(25))), { inFront: true })).page();
    await until('the page to hear keys', async () => {
      await page.evaluate('onkeydown = () => (window.heard = true)');
      await world.desk.run('xdotool', ['mousemove', '600', '500', 'click', '1', 'key', 'a']);
      return page.evaluate('window.heard');
    });
    expect((await pictureFrom(() => key('alt+shift+g'))).height).toBe(2500);
    // A popup that opened by itself would do so within this time, and swallow these.
    await page.evaluate("window.typed = ''; onkeydown = ({ key }) => (typed += key)");
    await key(...'keyboard');
    expect(await page.evaluate('typed')).toBe('keyboard');
  });

  test('the popup saves the tab in front at full size, and shows, copies and opens the picture', async () => {
    const popup = await world.user.openExtensionPage('popup.html');
    await world.open(html(stack(tones(20))), { inFront: true });
    await until('the status', async () => (await textOf(popup)).includes('Connected'));
    const visible = await pictureFrom(() => press(popup, 'Visible part'));
    expect(visible.width).toBeGreaterThan(visible.height);
    await until('the path', async () => (await textOf(popup)).includes(visible.path));
    const full = await pictureFrom(() => press(popup, 'Full page'));
    expect(full.height).toBe(2000);
    await until('the path', async () => (await textOf(popup)).includes(full.path));
    const shapeOf = (page) =>
      until('the picture', () =>
        page.evaluate(() => {
          const image = document.querySelector('img[src^="blob:"]');
          return image.naturalWidth && [image.naturalWidth, image.naturalHeight];
        }),
      );
    await popup.evaluate(() => {
      chrome.tabs.captureVisibleTab = () => (window.shotForAgent = true);
    });
    await world.agent.call('page_screenshot');
    expect(await popup.evaluate('window.shotForAgent')).toBeUndefined();
    expect(await shapeOf(popup)).toEqual([640, Math.round((2000 * 640) / full.width)]);

    // The clipboard takes a real click, and gives what it holds to a real paste.
    const [popupTab] = (await world.user.hands('tabs.query', {}))
      .filter(({ url }) => url.endsWith('popup.html'))
      .slice(-1);
    await world.user.hands('tabs.update', popupTab.id, { active: true });
    await popup.evaluate(() => {
      [...document.querySelectorAll('button')].find(({ textContent }) => textContent === 'Copy').focus();
      document.onpaste = async ({ clipboardData }) => {
        const { width, height } = await createImageBitmap(clipboardData.files[0]);
        window.pasted = [width, height];
      };
    });
    await until('the popup to have the keyboard', () => popup.evaluate(() => document.hasFocus()));
    await key('Return');
    await until('the copy', async () => (await textOf(popup)).includes('Copied'));
    await key('ctrl+v');
    expect(await until('the paste', () => popup.evaluate('window.pasted'))).toEqual([full.width, 2000]);

    await press(popup, 'Open').catch(() => {});
    const viewer = await until('the tab with the picture', async () => {
      for (const page of await world.user.driver.pages())
        if (await page.evaluate("location.pathname === '/picture.html'").catch(() => false)) return page;
    });
    expect(await shapeOf(viewer)).toEqual([full.width, 2000]);
  });

  if (name === 'chrome')
    test("the popup takes the tiles of the person's own press, and the capture goes on when it closes", async () => {
      const popup = await world.user.openExtensionPage('popup.html');
      await world.open(html(stack(tones(40))), { inFront: true });
      await popup.evaluate(() => {
        const shoot = chrome.tabs.captureVisibleTab;
        window.shots = 0;
        // The third is never answered, as the popup is closed meanwhile.
        chrome.tabs.captureVisibleTab = (...args) => (++shots < 3 ? shoot(...args) : new Promise(() => {}));
      });
      const picture = await pictureFrom(async () => {
        await press(popup, 'Full page');
        await until('three shots', () => popup.evaluate('shots === 3'));
        await popup.close();
      });
      expect(tones(40).filter(([tone], index) => !near(picture.at(500, 100 * index + 50), tone))).toEqual([]);
    });

  test('an element is picked with the mouse and widened with the keyboard, and the page gets no click', async () => {
    const popup = await world.user.openExtensionPage('popup.html');
    const card = `<div style="width:400px;padding:50px;background:${rgb(PINK)}"><a href="#clicked" style="display:block;height:100px;background:${rgb(LIME)}"></a></div>`;
    const page = await (await world.open(html(card), { inFront: true })).page();
    const picture = await pictureFrom(async () => {
      await press(popup, 'Pick an element').catch(() => {});
      await until('the picker', () => page.evaluate("!!document.querySelector(':popover-open')"));
      await page.mouse.move(200, 100);
      await page.keyboard.press('ArrowUp');
      await page.mouse.down();
      await page.mouse.up();
    });
    expect([picture.width, picture.height]).toEqual([500, 200]);
    expect(await page.evaluate("[location.hash, document.querySelectorAll('[popover]').length]")).toEqual(['', 0]);
  });

  test('a second start replaces the picker, and a capture meanwhile ends it and shows nothing of it', async () => {
    const page = await (await world.open(flat(LIME), { inFront: true })).page();
    const pickers = "document.querySelectorAll(':popover-open')";
    for (const turn of ['first', 'second']) {
      const popup = await world.user.openExtensionPage('popup.html');
      await page.bringToFront();
      await press(popup, 'Pick an element').catch(() => {});
      await until(`only the ${turn} picker`, () => page.evaluate(`${pickers}.length === 1 && !${pickers}[0].seen`));
      await page.evaluate(`${pickers}[0].seen = true`);
    }
    const isClean = ({ at, width }) => [at(width >> 1, 25), at(0, 200), at(200, 200)];
    const byAgent = await decode((await world.agent.call('page_screenshot', { format: 'png' })).image);
    expect(isClean(byAgent)).toEqual([LIME, LIME, LIME]);
    const popup = await world.user.openExtensionPage('popup.html');
    await page.bringToFront();
    expect(isClean(await pictureFrom(() => press(popup, 'Visible part')))).toEqual(isClean(byAgent));
    expect(await page.evaluate(`${pickers}.length`)).toBe(0);
  });

  test('a failure is in words for a person, and is gone at the next opening', async () => {
    const popup = await world.user.openExtensionPage('popup.html');
    await press(popup, 'Pick an element');
    await until('the failure', async () => (await textOf(popup)).includes('no web page'));
    expect(await textOf(popup)).not.toMatch(/tab_|page_/);
    await popup.close();
    const next = await world.user.openExtensionPage('popup.html');
    await until('a clean popup', async () => /Connected(?!.*no web page)/.test(await textOf(next)));
  });

  test('the switch pauses every agent call, also one under way, but not the person', async () => {
    const popup = await world.user.openExtensionPage('popup.html');
    await world.open(html(`${stack(tones(300))}<script>onscroll=()=>setTimeout(()=>{},200)</script>`), {
      inFront: true,
    });
    let paused;
    const onprogress = () => {
      paused ??= press(popup, 'Pause agent access');
    };
    expect((await world.agent.fails('page_screenshot', { fullPage: true }, { onprogress })).code).toBe(
      'BLOCKED_BY_USER',
    );
    expect((await world.agent.fails('tab_list')).code).toBe('BLOCKED_BY_USER');
    expect((await world.desk.cli(['capture'])).stderr).toContain('BLOCKED_BY_USER');
    await pictureFrom(() => press(popup, 'Visible part'));
    await paused;
    await press(popup, 'Pause agent access');
    await until('access to resume', () => world.agent.call('tab_list'));
  });

  pointingCases(world);
  questionCases(world);

  test('without a host the popup gives the command, and connects by itself once it has run', async () => {
    const popup = await world.user.openExtensionPage('popup.html');
    const pid = world.user.hostPid();
    const where =
      name === 'chrome'
        ? ['--browser', 'chromium', '--user-data-dir', join(world.desk.root, 'profile-chrome')]
        : ['--browser', 'firefox'];
    await world.desk.cli(['setup', ...where, '--remove']);
    process.kill(pid, 'SIGKILL');
    await until('the remedy', async () => /Not connected.*does not know/.test(await textOf(popup)));
    const command = await until('the command', () =>
      popup.evaluate(() => /^(?!npm).* setup$/.exec(document.querySelector('.copyable code').textContent)[0]),
    );
    expect((await world.desk.run('sh', ['-c', `${command} "$@"`, 'sh', ...where])).code).toBe(0);
    await until('the connection', async () => (await textOf(popup)).includes('Connected'));
    await world.open(flat(LIME));
    expect((await decode((await world.agent.call('page_screenshot', { format: 'png' })).image)).at(9, 9)).toEqual(LIME);
  });
});
