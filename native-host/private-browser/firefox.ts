import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Size } from '../../protocol/model/geometry.ts';
import { userJs } from './firefox-prefs.ts';
import { runMarionette } from './marionette.ts';
import type { Driver } from './plan.ts';

const TOOLBARS_HEIGHT = 90;

/** Pins each tab's size, whatever bars Firefox shows and however narrow a window may be. */
function userChrome({ width, height }: Size): string {
  const pinned = ['min', 'max'].map(
    (end) => `${end}-width: ${width}px !important; ${end}-height: ${height}px !important;`,
  );
  return `.browserStack > browser { ${pinned.join(' ')} }\n`;
}

export const firefox: Driver = {
  // Release builds take `services.settings.server` only with the second.
  env: { MOZ_CRASHREPORTER_DISABLE: '1', MOZ_REMOTE_SETTINGS_DEVTOOLS: '1' },

  async prepare({ headed, viewport }, profile) {
    await mkdir(join(profile, 'chrome'));
    await writeFile(join(profile, 'chrome', 'userChrome.css'), userChrome(viewport));
    // No setting forbids downloads. With a file in their folder's place, each fails before its first byte.
    const downloads = join(profile, 'no-downloads');
    await writeFile(downloads, '');
    await writeFile(join(profile, 'user.js'), userJs(downloads));
    return [
      ...['--marionette', '--no-remote', '--profile', profile],
      ...['--width', String(viewport.width), '--height', String(viewport.height + TOOLBARS_HEIGHT)],
      ...(headed ? [] : ['--headless']),
      // On Windows the process that we start is otherwise only a launcher, which exits.
      ...(process.platform === 'win32' ? ['--wait-for-browser'] : []),
      'about:blank',
    ];
  },

  equip: (_plan, { profile, extension }) =>
    runMarionette(profile, [
      ['WebDriver:NewSession', {}],
      // This closes the port, through which any user of the machine could drive the browser.
      ['Marionette:AcceptConnections', { value: false }],
      ['Addon:Install', { path: extension, temporary: true }],
      ['WebDriver:DeleteSession', {}],
    ]),
};
