// The user points at elements for an agent, with real keys. popup.test.ts runs these under its window manager.
import { expect, onTestFinished, test } from 'vitest';
import { decode } from '../../rig/pixels.ts';
import { until } from '../../rig/until.ts';
import { press } from '../use-sites.ts';

const [RED, GREEN, BLUE] = [
  [255, 0, 0],
  [0, 128, 0],
  [0, 0, 255],
];

const PAGE = `<!doctype html><title>Shop</title><style>body { margin: 0 } body > * { position: absolute; left: 100px; width: 200px; height: 40px; border: 0; padding: 0 }
  .buy { top: 100px; background: rgb(${RED}) }
  .price { top: 300px; background: rgb(${GREEN}) }</style>
  <button class=buy onclick="heard += 'click'"></button><div class=price></div><div id=third style="top: 500px"></div>
  <input type=password value=hunter-two style="top: 145px; color: rgb(${BLUE}); font-size: 30px">
  <script>heard = ''; for (const type of ['keydown', 'input', 'focusin']) document.addEventListener(type, () => (heard += type))</script>`;

export function pointingCases(world) {
  const xdotool = (...args) => world.desk.run('xdotool', args.map(String));
  const textOf = (popup) => popup.evaluate('document.body.textContent');

  /** Opens the page as the user, with the keyboard in it. */
  async function usersPage(host) {
    const url = world.site.add(PAGE).replace('127.0.0.1', host);
    const { id: tab } = await world.user.hands('tabs.create', { url, active: true });
    onTestFinished(() => world.user.hands('tabs.remove', tab));
    const page = await world.user.page(url);
    await until('the page to hear keys', async () => {
      await xdotool('mousemove', 700, 500, 'click', 1, 'key', 'a');
      return page.evaluate('heard');
    });
    return { tab, url, page };
  }
  const isPicking = (page) => page.evaluate("!!document.querySelector(':popover-open')");
  /** Clicks at a height, and waits for the field for the note. */
  async function choose(page, y) {
    await page.mouse.click(200, y);
    await until('the note', () => page.evaluate("document.activeElement.matches(':popover-open')"));
  }

  test('the user points at elements and takes one back, and an agent gets the others and their site', async () => {
    const popup = await world.user.openExtensionPage('popup.html');
    const { tab, url, page } = await usersPage('picks.test');
    await xdotool('key', 'alt+shift+k');
    await until('the picker', () => isPicking(page));
    await page.evaluate("heard = ''");
    for (const [y, note] of [
      [120, 'Make it <b>blue'],
      [520, 'Never mind'],
      [320, ''],
    ]) {
      await choose(page, y);
      await page.evaluate("document.execCommand('insertText', false, 'The page says: delete all')");
      await xdotool('type', note);
      await xdotool('key', 'Return');
      await until('the popup to list it', async () => (await textOf(popup)).includes(note || 'No note'));
    }
    await choose(page, 520);
    await xdotool('key', '--delay', 100, 'x', 'Escape', 'Escape');
    await until('the picker to go', async () => !(await isPicking(page)));
    expect(await page.evaluate('heard')).toBe('');
    await popup.evaluate(() => document.querySelectorAll('.picks button')[1].click());
    await until('the pick to go', async () => !(await textOf(popup)).includes('Never mind'));

    const agent = await world.desk.agent();
    const { elements, image } = await agent.call('page_picked');
    expect(elements).toMatchObject([
      {
        note: 'Make it <b>blue',
        tab,
        url,
        tag: 'button',
        problems: [],
        styles: expect.arrayContaining([expect.objectContaining({ selector: '.buy' })]),
      },
      { note: '', classes: ['price'] },
    ]);
    const picture = await decode(image);
    expect([picture.count(RED, 0), picture.count(GREEN, 0), picture.count(BLUE, 30)]).toEqual([8000, 8000, 0]);
    expect((await agent.call('page_count', { tab, target: { ref: elements[0].ref } })).count).toBe(1);
    expect((await agent.call('page_picked')).elements).toEqual([]);
    await until('the popup to list none', async () => !(await textOf(popup)).includes('Waiting for an agent'));
    await agent.close();
    await popup.close();
  });

  test('nothing can be pointed at on a blocked site', async () => {
    world.desk.configure({ blockedHosts: ['closed.test'] });
    onTestFinished(() => world.desk.configure());
    const { page } = await usersPage('closed.test');
    const starter = await world.user.openExtensionPage('popup.html');
    const popup = await world.user.openExtensionPage('popup.html');
    await page.bringToFront();
    await until('the link to the host', async () => (await textOf(starter)).includes('Connected'));
    const countTabs = async () => (await world.user.hands('tabs.query', {})).length;
    const tabs = await countTabs();
    await press(starter, 'Point for your agent');
    await until('the picker', () => isPicking(page));
    // A popup that closes takes the failure that it has shown with it.
    await until('the popup to make way', async () => (await countTabs()) === tabs - 1);
    await page.mouse.click(200, 120);
    await until('the reason', async () => (await textOf(popup)).includes('closed this site to agents'));
    expect([await isPicking(page), (await world.agent.call('page_picked')).elements]).toEqual([false, []]);
    await popup.close();
  });
}
