import { mkdir, writeFile } from 'node:fs/promises';
import { devNull } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { sleep } from '../../protocol/rpc/waiting.ts';
import { devtoolsPipe, type Send } from './devtools-pipe.ts';
import type { Driver } from './plan.ts';

/** Chrome draws parts of its own window as web pages, and loads them ahead for a second of processor time. */
export const PRELOADED_UI =
  'InitialWebUI,PreloadTopChromeWebUI,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,WebUIOmniboxPopup,WebUIReloadButton';

const FLAGS = [
  '--remote-debugging-pipe',
  '--enable-unsafe-extension-debugging',
  '--silent-debugger-extension-api',
  // No bar about flags, which would take room from the page.
  '--test-type',
  '--no-first-run',
  '--no-default-browser-check',
  '--disable-search-engine-choice-screen',
  // Nothing that outlasts the folder.
  '--password-store=basic',
  '--use-mock-keychain',
  '--disable-breakpad',
  '--disable-crash-reporter',
  `--disk-cache-dir=${devNull}`,
  // No traffic but the pages' own.
  '--disable-background-networking',
  '--disable-component-update',
  '--component-updater=url-source=about:blank',
  '--disable-component-extensions-with-background-pages',
  '--disable-default-apps',
  '--disable-domain-reliability',
  '--disable-sync',
  // Chrome asks Google who is signed in whatever else is off. It refuses port 1 before it connects.
  '--gaia-url=http://127.0.0.1:1',
  `--disable-features=AutofillServerCommunication,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,Translate,${PRELOADED_UI}`,
];

const PREFERENCES = {
  credentials_enable_service: false,
  credentials_enable_autosignin: false,
  profile: { password_manager_leak_detection: false },
  autofill: { profile_enabled: false, credit_card_enabled: false },
  payments: { can_make_payment_enabled: false },
  history: { saving_disabled: true },
  safebrowsing: { enabled: false },
  search: { suggest_enabled: false },
  alternate_error_pages: { enabled: false },
  translate: { enabled: false },
  browser: { enable_spellchecking: false },
};

const BLINK_COLOR_SCHEMES = { dark: 0, light: 1 };

const pages = z.object({ targetInfos: z.array(z.object({ targetId: z.string() })) });

async function firstWindow(send: Send): Promise<number> {
  for (;;) {
    const [page] = pages.parse(await send('Target.getTargets', { filter: [{ type: 'page' }] })).targetInfos;
    if (page) return z.object({ windowId: z.int() }).parse(await send('Browser.getWindowForTarget', page)).windowId;
    await sleep(20);
  }
}

export const chrome: Driver = {
  env: {},

  async prepare({ headed, viewport: { width, height }, scale, colorScheme }, profile) {
    const screen = [width + 640, height + 280].map((side) => Math.ceil(side * (scale ?? 1))).join('x');
    await mkdir(join(profile, 'Default'));
    await writeFile(join(profile, 'Default', 'Preferences'), JSON.stringify(PREFERENCES));
    // Session files hold what was typed into forms, and no setting stops them. A file in their folder's place does.
    for (const name of ['Sessions', 'Sessions_Encrypted']) await writeFile(join(profile, 'Default', name), '');
    return [
      ...FLAGS,
      `--user-data-dir=${profile}`,
      `--window-size=${width},${height}`,
      ...(headed ? [] : ['--headless', '--mute-audio', `--screen-info={${screen}}`]),
      ...(scale ? [`--force-device-scale-factor=${scale}`] : []),
      ...(colorScheme ? [`--blink-settings=preferredColorScheme=${BLINK_COLOR_SCHEMES[colorScheme]}`] : []),
      // Chrome's sandbox refuses to run as root.
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
      'about:blank',
    ];
  },

  async equip({ viewport }, { child, extension }) {
    const send = devtoolsPipe(child);
    await send('Browser.setDownloadBehavior', { behavior: 'deny' });
    await send('Browser.setContentsSize', { windowId: await firstWindow(send), ...viewport });
    await send('Extensions.loadUnpacked', { path: extension });
    return {};
  },
};
