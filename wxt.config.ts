import { mkdir } from 'node:fs/promises';
import { resolve } from 'node:path';
import sharp from 'sharp';
import { defineConfig } from 'wxt';
import { CHROME_PUBLIC_KEY, FIREFOX_EXTENSION_ID } from './protocol/model/identity.ts';
import { readEntrypointOptions } from './scripts/entrypoint-options.ts';
import { writeNotices } from './scripts/notices.ts';

// docs/install.md gives the reason for each permission.
const PERMISSIONS = [
  'nativeMessaging',
  'scripting',
  'storage',
  'alarms',
  'webNavigation',
  'webRequest',
  'tabs',
  'tabGroups',
  'downloads',
];

const ICONS = Object.fromEntries([16, 32, 48, 128].map((size) => [size, `icon/${size}.png`]));

export default defineConfig({
  srcDir: 'extension',
  manifestVersion: 3,
  imports: false,
  hooks: {
    'entrypoints:found'(wxt) {
      wxt.builder.importEntrypoints = readEntrypointOptions;
    },
    'build:done'(wxt, { steps }) {
      const scripts = steps.flatMap((step) => step.chunks).filter((chunk) => chunk.type === 'chunk');
      writeNotices(
        wxt.config.outDir,
        scripts.flatMap(({ moduleIds }) => moduleIds),
      );
      // Every page that a call is about has to compile this script first, and zod would make it half as large again.
      if (scripts.some(({ fileName, moduleIds }) => fileName === 'page.js' && moduleIds.join().includes('/zod/')))
        throw new Error('The content script imports zod. From a file with schemas it may import only types.');
    },
    async 'build:publicAssets'(_wxt, assets) {
      await mkdir('.wxt/icon', { recursive: true });
      for (const [size, path] of Object.entries(ICONS)) {
        await sharp('extension/assets/icon.svg').resize(Number(size)).toFile(`.wxt/${path}`);
        assets.push({ absoluteSrc: resolve(`.wxt/${path}`), relativeDest: path });
      }
    },
  },
  manifest: ({ browser }) => ({
    name: 'tabshot',
    description: 'Lets your AI agent see any tab without taking your focus, and keeps a local record of what it did.',
    host_permissions: ['<all_urls>'],
    incognito: 'not_allowed',
    icons: ICONS,
    action: { default_icon: ICONS },
    commands: {
      'capture-full-page': {
        suggested_key: { default: 'Alt+Shift+G' },
        description: 'Save a picture of the full page',
      },
      'capture-for-agent': {
        suggested_key: { default: 'Alt+Shift+K' },
        description: 'Point at elements for your agent',
      },
      'capture-visible': { description: 'Save a picture of the visible part' },
      'capture-element': { description: 'Pick an element and save a picture of it' },
    },
    ...(browser === 'firefox'
      ? {
          permissions: [...PERMISSIONS, 'webRequestBlocking', 'webRequestFilterResponse'],
          browser_specific_settings: {
            gecko: {
              id: FIREFOX_EXTENSION_ID,
              strict_min_version: '140.0',
              // Mozilla counts what goes to a native host as transmitted, though it stays on the machine.
              data_collection_permissions: { required: ['websiteContent', 'websiteActivity', 'browsingActivity'] },
            },
          },
        }
      : {
          permissions: [
            ...PERMISSIONS,
            'debugger',
            'offscreen',
            'contentSettings',
            'declarativeNetRequestWithHostAccess',
          ],
          // No such file exists: see background/driver/chrome/stop-requests.ts.
          web_accessible_resources: [{ resources: ['stay'], matches: ['<all_urls>'] }],
          key: CHROME_PUBLIC_KEY,
          minimum_chrome_version: '132',
        }),
  }),
});
