import { expect, onTestFinished, test } from 'vitest';
import { framesOf } from '../rig/frames.ts';
import { listenersOf } from '../rig/page-listeners.ts';

const form = (name, rest = '') => `<!doctype html><title>${name}</title>
  <style>a:hover { color: #f00 }</style>
  <a href="#">${name} menu</a>
  <input type="password" aria-label="${name} password" value="hunter2">
  <input aria-label="${name} note">
  <button onclick="console.log('pressed')">${name} button</button>${rest}`;

const FRAMES = ['Near', 'Far'];

const usersPage = ({ add, other }) =>
  form(
    'Top',
    `<button onclick="confirm('Sure?')">Ask</button>
    <p><iframe src="${add(form('Near'))}"></iframe><iframe src="${add(form('Far'), other)}"></iframe></p>
    <div><template shadowrootmode="open"><input type="password" value="hunter3"></template></div>
    <footer style="position:fixed;bottom:0">Footer</footer><div style="height:900px"></div>`,
  );

/** Runs in a page: gives a function that lists its globals, the functions that they hold, its markup and its styles. */
function describer() {
  const numbers = new Map();
  const identityOf = (value) => {
    if (typeof value !== 'function') return typeof value;
    if (!numbers.has(value)) numbers.set(value, numbers.size);
    return `function ${numbers.get(value)}`;
  };
  const propertiesOf = (name, holder) =>
    Reflect.ownKeys(holder).map((key) => {
      const { value, get } = Object.getOwnPropertyDescriptor(holder, key);
      return `${name}.${String(key)} is ${identityOf(get ?? value)}`;
    });
  const builtIns = () =>
    Object.entries(Object.getOwnPropertyDescriptors(window))
      .filter(([, { value }]) => typeof value === 'function' && value.prototype)
      .flatMap(([name, { value }]) => propertiesOf(`${name}.prototype`, value.prototype));
  const contentOf = (root) => [
    ...[...root.querySelectorAll('*')].flatMap((element) => [
      `the element ${element.cloneNode().outerHTML}`,
      ...(element.shadowRoot ? contentOf(element.shadowRoot) : []),
    ]),
    ...[...root.styleSheets].flatMap((sheet) => [...sheet.cssRules].map(({ cssText }) => `the rule ${cssText}`)),
    ...[...root.adoptedStyleSheets].map(() => 'an adopted style sheet'),
    ...root.getAnimations().map(({ id }) => `the animation "${id}"`),
  ];
  return () =>
    [
      ...Object.entries({ window, document, navigator, console }).flatMap((named) => propertiesOf(...named)),
      ...builtIns(),
      ...contentOf(document),
    ].map((line) => `${document.title}: ${line}`);
}

/** Runs in a page of the extension: what it has set in the browser. Firefox has only the first of these. */
async function settings(tabId, primaryUrl) {
  const { scripting, debugger: devtools, declarativeNetRequest, contentSettings } = globalThis.browser ?? chrome;
  const scripts = (await scripting.getRegisteredContentScripts()).map(({ js }) => `the registered script ${js}`);
  if (!devtools) return scripts;
  const [command] = await Promise.allSettled([devtools.sendCommand({ tabId }, 'Page.getFrameTree')]);
  const { setting } = await contentSettings.clipboard.get({ primaryUrl });
  return [
    ...scripts,
    ...(command.status === 'fulfilled' ? ['the debugger'] : []),
    ...((await declarativeNetRequest.getSessionRules()).length ? ['request rules'] : []),
    ...((await declarativeNetRequest.getDynamicRules()).length ? ['stored request rules'] : []),
    ...(setting === 'ask' ? [] : [`the clipboard setting ${setting}`]),
  ];
}

/** The lines that have come, each after a plus, and those that have gone, after a minus. */
function differences(before, after) {
  const counts = new Map();
  for (const line of before) counts.set(line, (counts.get(line) ?? 0) - 1);
  for (const line of after) counts.set(line, (counts.get(line) ?? 0) + 1);
  return [...counts].flatMap(([line, count]) => Array(Math.abs(count)).fill(`${count > 0 ? '+' : '-'} ${line}`));
}

/** For a browser in which no other session is at work. */
export function leftoverCases(world, name) {
  const call = (tool, args) => world.agent.call(tool, args);

  /** Opens the page as the user. `changes` lists how its documents differ from now, and what is set in the browser. */
  async function openAndMeasure(url) {
    const { user } = world;
    const extensionPage = await user.openExtensionPage('handoff.html');
    onTestFinished(() => extensionPage.close());
    const page = await user.driver.newPage();
    onTestFinished(() => page.close());
    // Puppeteer leaves a dialog open only while something listens for it.
    page.on('dialog', () => {});
    await page.goto(url);
    const { id: tab } = (await user.hands('tabs.query', {})).find((one) => one.url === url);
    const listeners = await listenersOf({ user, page, tab, extensionPage });
    const describers = await Promise.all((await framesOf(page)).map((frame) => frame.evaluateHandle(describer)));
    const describe = (handle) => handle.evaluate((list) => list().join('\n')).then((text) => text.split('\n'));
    const measure = async () => (await Promise.all([listeners(), ...describers.map(describe)])).flat();
    const before = await measure();
    const changes = async () => [
      ...differences(before, await measure()),
      ...(await extensionPage.evaluate(settings, tab, url)),
    ];
    return { tab, before, changes };
  }

  test("a session that has ended leaves nothing in the user's page or the browser's settings", async () => {
    world.desk.configure({ blockedHosts: ['blocked.test'] });
    onTestFinished(() => world.desk.configure());
    const { tab, before, changes } = await openAndMeasure(world.site.add(usersPage(world.site)));
    for (const title of ['Top', ...FRAMES]) expect(before).toContain(`${title}: click listener on <button>`);
    expect(await changes()).toEqual([]);

    await call('session_start');
    await call('page_screenshot', { tab });
    await call('page_screenshot', { tab, fullPage: true });
    const { tree } = await call('page_snapshot', { tab });
    const target = (label) => ({ ref: new RegExp(`"${label}".*?\\[ref=(\\w+)`).exec(tree)[1] });
    await call('page_console', { tab });
    for (const title of [...FRAMES, 'Top']) {
      await call('page_click', { tab, target: target(`${title} button`) });
      await call('page_fill', { tab, target: target(`${title} note`), text: 'Hello' });
      await call('page_press', { tab, key: 'a' });
      await call('page_hover', { tab, target: target(`${title} menu`) });
    }
    await call('page_click', { tab, target: target('Ask') });
    await call('page_dialog', { tab, accept: true });
    // The last input goes to a field, which then has an edit that is not yet committed.
    await call('page_fill', { tab, target: target('Top password'), text: 'hunter4' });
    if (name === 'chrome') await call('page_emulate', { tab, colorScheme: 'dark' });

    const during = await changes();
    expect(during).toContainEqual(expect.stringMatching(/^\+ Top: \w+ listener on window/));
    expect(during).toContain('+ Top: MutationObserver on document');
    if (name === 'chrome')
      expect(during).toEqual(expect.arrayContaining(['the debugger', 'request rules', 'the clipboard setting block']));

    await call('session_end');
    await expect.poll(changes, { timeout: 10_000, interval: 200 }).toEqual([]);
  });
}
