import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Size } from '../../protocol/model/geometry.ts';
import { readFirefoxCookies, setFirefoxCookies } from './firefox-cookies.ts';
import { userJs } from './firefox-prefs.ts';
import { connectMarionette } from './marionette.ts';
import type { Driver } from './plan.ts';

const TOOLBARS_HEIGHT = 90;

/** On Windows the process that we start is otherwise only a launcher, which exits. */
export const WAIT_FOR_BROWSER: string[] = process.platform === 'win32' ? ['--wait-for-browser'] : [];

/** Pins each tab's size, whatever bars Firefox shows and however narrow a window may be. EMULATE sets the variables. */
function userChrome({ width, height }: Size): string {
  const pinned = ['min', 'max'].map(
    (end) =>
      `${end}-width: var(--tab-width, ${width}px) !important; ${end}-height: var(--tab-height, ${height}px) !important;`,
  );
  return `.browserStack > browser { ${pinned.join(' ')} }\n`;
}

/** Runs in Firefox's own window, as only privileged code can change how one tab is rendered. */
const EMULATE = `
  const [tab, { viewport, scale, colorScheme }] = arguments;
  const { ExtensionParent } = ChromeUtils.importESModule('resource://gre/modules/ExtensionParent.sys.mjs');
  const view = ExtensionParent.apiManager.global.tabTracker.getTab(tab).linkedBrowser;
  for (const side of ['width', 'height']) view.style.setProperty('--tab-' + side, viewport ? viewport[side] + 'px' : '');
  // A tab behind would otherwise hear of its new size only when it is shown.
  view.ownerDocument.synchronouslyUpdateRemoteBrowserDimensions(true);
  // A navigation can give the tab a new browsing context, which starts without the overrides.
  view.removeEventListener('XULFrameLoaderCreated', view.tabshotOverride);
  view.tabshotOverride = () => {
    view.browsingContext.overrideDPPX = scale ?? 0;
    view.browsingContext.prefersColorSchemeOverride = colorScheme ?? 'none';
  };
  view.addEventListener('XULFrameLoaderCreated', view.tabshotOverride);
  view.tabshotOverride();`;

export const firefox: Driver = {
  // Release builds take `services.settings.server` only with the second.
  env: { MOZ_CRASHREPORTER_DISABLE: '1', MOZ_REMOTE_SETTINGS_DEVTOOLS: '1' },

  async prepare(plan, profile) {
    const { headed, viewport } = plan;
    await mkdir(join(profile, 'chrome'));
    await writeFile(join(profile, 'chrome', 'userChrome.css'), userChrome(viewport));
    // No setting forbids downloads. With a file in their folder's place, each fails before its first byte.
    const downloads = join(profile, 'no-downloads');
    await writeFile(downloads, '');
    await writeFile(join(profile, 'user.js'), userJs(downloads, plan));
    return [
      ...['--marionette', '--remote-allow-system-access', '--no-remote', '--profile', profile],
      ...['--width', String(viewport.width), '--height', String(viewport.height + TOOLBARS_HEIGHT)],
      ...(headed ? [] : ['--headless']),
      ...WAIT_FOR_BROWSER,
      'about:blank',
    ];
  },

  async equip(_plan, { profile, extension }) {
    const { send, run } = await connectMarionette(profile);
    // This closes the port, through which any user of the machine could drive the browser. Our line stays open.
    await send('Marionette:AcceptConnections', { value: false });
    await send('Addon:Install', { path: extension, temporary: true });
    return {
      readCookies: () => readFirefoxCookies(run),
      setCookies: (cookies) => setFirefoxCookies(run, cookies),
      emulate: (tab, settings) => run(EMULATE, [tab, settings]),
    };
  },
};
