import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { flat, html, LIME, PINK, rgb, stack, tones } from '../pages/stripes.ts';
import { BROWSERS } from '../rig/desktop.ts';
import { decode } from '../rig/pixels.ts';
import { useBrowser } from '../rig/suite.ts';
import { until } from '../rig/until.ts';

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

  test('without a host the popup gives the command, and connects by itself once it has run', async () => {
    const popup = await world.user.openExtensionPage('popup.html');
    const pid = world.user.hostPid();
    const where =
      name === 'chrome'
        ? ['--browser', 'chromium', '--user-data-dir', join(world.desk.root, 'profile-chrome')]
        : ['--browser', 'firefox'];
    await world.desk.cli(['setup', ...where, '--remove']);
    process.kill(pid, 'SIGKILL');
    await until('the remedy', async () => /Not connected.*tabshot setup/.test(await textOf(popup)));
    await world.desk.cli(['setup', ...where]);
    await until('the connection', async () => (await textOf(popup)).includes('Connected'));
    await world.open(flat(LIME));
    expect((await decode((await world.agent.call('page_screenshot', { format: 'png' })).image)).at(9, 9)).toEqual(LIME);
  });
});
