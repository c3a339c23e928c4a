// tabshot as a contestant, with its default settings, so the trail is on.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { MAX_SIDE } from '../../native-host/tools/picture.ts';
import { sleep } from '../../protocol/rpc/waiting.ts';
import type { Clock } from './clock.ts';
import type { Contestant, Entrant, Shot } from './contestant.ts';
import { type Agent, type Desk, type User, until } from './rig.ts';

/** Windows whose viewport is about the peers' 1280×800. */
const WINDOWS = { chrome: [1280, 940], firefox: [1280, 885] } satisfies Record<string, [number, number]>;
const SAVE_WAIT_MS = 60_000;

/** Opens the toolbar's own popup over the tab. Only a real press in it frees a capture from Chrome's quota. */
async function openPopup({ home }: Desk, user: User, tab: number): Promise<() => Promise<Shot>> {
  const folder = join(home, 'browsentic/screenshot');
  const saved = (): string[] => (existsSync(folder) ? readdirSync(folder).filter((name) => !name.startsWith('.')) : []);
  const isPopup = (page: { url(): string }): boolean => page.url().endsWith('/popup.html');
  for (const old of (await user.driver.pages()).filter(isPopup)) await old.close();
  const opener = await user.openExtensionPage('picture.html');
  await user.hands('tabs.update', tab, { active: true });
  await until('the popup to open', () => opener.evaluate('chrome.action.openPopup().then(() => true)'));
  const popup = await (await user.driver.waitForTarget(isPopup)).asPage();
  await opener.close();
  const button = await popup.waitForSelector('button:enabled::-p-text(Full page)');
  const { x = 0, y = 0 } = (await button?.clickablePoint()) ?? {};
  const before = saved();
  return async () => {
    await popup.mouse.click(x, y);
    for (const deadline = Date.now() + SAVE_WAIT_MS; Date.now() < deadline; await sleep(5)) {
      const file = saved().find((name) => !before.includes(name));
      if (file) return join(folder, file);
    }
    throw new Error('The popup saved no picture.');
  };
}

async function start(desk: Desk, clock: Clock, browser: keyof typeof WINDOWS, inFront: boolean): Promise<Contestant> {
  const user = await desk.browser(browser, { size: WINDOWS[browser] });
  const agent = await desk.agent();
  let tab = 0;
  const call: Agent['call'] = (tool, args) => clock.call(() => agent.call(tool, { tab, ...args }));
  const look = async (tool: string, args: object): Promise<Buffer> => (await call(tool, { ...args, look: true })).image;
  const byId = (id: string): object => ({ selector: `#${id}` });
  async function replaceTab(opened: number): Promise<void> {
    if (tab) await user.hands('tabs.remove', tab);
    tab = opened;
  }
  const usesQuota = browser === 'chrome' && inFront;
  return {
    name: `tabshot, ${browser === 'chrome' ? 'Chrome' : 'Firefox'} ${inFront ? 'in front' : 'behind'}`,
    isPeer: false,
    open: (url) =>
      clock.call(async () => replaceTab((await agent.call('tab_open', { url, background: !inFront })).tab)),
    async openAsUser(url) {
      const created = await clock.call(() => user.hands('tabs.create', { url, active: inFront }));
      await replaceTab(z.object({ id: z.int() }).parse(created).id);
      await until('the page to load', () => call('page_wait', { target: byId('lamp') }));
    },
    see: async () => (await call('page_screenshot')).image,
    goAndSee: (url) => look('page_navigate', { url }),
    clickAndSee: (id) => look('page_click', { target: byId(id) }),
    async submitAndSee(texts, button) {
      await call('page_fill', { fields: Object.entries(texts).map(([id, text]) => ({ target: byId(id), text })) });
      return look('page_click', { target: byId(button) });
    },
    clickText: (text) => call('page_click', { target: { text } }),
    clickFirst: (selector) => call('page_click', { target: { selector, nth: 0 } }),
    // An agent's full page of Chrome's tab in front only measures the quota.
    ...(usesQuota
      ? {
          async openPopup() {
            const press = await clock.call(() => openPopup(desk, user, tab));
            return () => clock.call(press);
          },
        }
      : {
          seeAll: async () => (await call('page_screenshot', { fullPage: true })).image,
          saveAll: async () =>
            (await call('page_screenshot', { fullPage: true, maxLongSide: MAX_SIDE, save: true })).savedTo,
        }),
  };
}

export const tabshotEntrants: Entrant[] = [
  { id: 'chrome-front', start: (desk, clock) => start(desk, clock, 'chrome', true) },
  { id: 'chrome-behind', start: (desk, clock) => start(desk, clock, 'chrome', false) },
  { id: 'firefox-behind', start: (desk, clock) => start(desk, clock, 'firefox', false) },
];
