import type { BrowserName } from '../../protocol/model/identity.ts';

export type Family = 'chrome' | 'firefox';

export const familyOf = (browser: BrowserName): Family => (browser === 'firefox' ? 'firefox' : 'chrome');

interface BrowserPlaces {
  title: string;
  extensionsPage: string;
  /** `folders` are under ~/.config, the stable channel's first. Firefox's is under the home folder. */
  linux: { commands: string[]; folders: string[]; flatpak: string };
  /** `folders` are under ~/Library/Application Support, the stable channel's first. */
  mac: { program: string; folders: string[] };
  /** `program` is under Program Files or the local application data, and `key` under HKCU\Software. */
  windows: { program: string; key: string };
}

/** Where each browser is installed, and where it looks for native hosts. */
export const CATALOG: Record<BrowserName, BrowserPlaces> = {
  chrome: {
    title: 'Chrome',
    extensionsPage: 'chrome://extensions',
    linux: {
      commands: ['google-chrome', 'google-chrome-stable', 'google-chrome-beta', 'google-chrome-unstable'],
      folders: ['google-chrome', 'google-chrome-beta', 'google-chrome-unstable', 'google-chrome-for-testing'],
      flatpak: 'com.google.Chrome',
    },
    mac: {
      program: 'Google Chrome.app/Contents/MacOS/Google Chrome',
      folders: ['Google/Chrome', 'Google/Chrome Beta', 'Google/Chrome Canary'],
    },
    windows: { program: 'Google/Chrome/Application/chrome.exe', key: 'Google\\Chrome' },
  },
  chromium: {
    title: 'Chromium',
    extensionsPage: 'chrome://extensions',
    linux: {
      commands: ['chromium', 'chromium-browser'],
      folders: ['chromium'],
      flatpak: 'org.chromium.Chromium',
    },
    mac: { program: 'Chromium.app/Contents/MacOS/Chromium', folders: ['Chromium'] },
    windows: { program: 'Chromium/Application/chrome.exe', key: 'Chromium' },
  },
  edge: {
    title: 'Edge',
    extensionsPage: 'edge://extensions',
    linux: {
      commands: ['microsoft-edge', 'microsoft-edge-stable'],
      folders: ['microsoft-edge'],
      flatpak: 'com.microsoft.Edge',
    },
    mac: { program: 'Microsoft Edge.app/Contents/MacOS/Microsoft Edge', folders: ['Microsoft Edge'] },
    windows: { program: 'Microsoft/Edge/Application/msedge.exe', key: 'Microsoft\\Edge' },
  },
  brave: {
    title: 'Brave',
    extensionsPage: 'brave://extensions',
    linux: {
      commands: ['brave-browser', 'brave'],
      folders: ['BraveSoftware/Brave-Browser'],
      flatpak: 'com.brave.Browser',
    },
    // Brave reads Chrome's folder on macOS; some releases read their own.
    mac: {
      program: 'Brave Browser.app/Contents/MacOS/Brave Browser',
      folders: ['Google/Chrome', 'BraveSoftware/Brave-Browser'],
    },
    windows: { program: 'BraveSoftware/Brave-Browser/Application/brave.exe', key: 'Google\\Chrome' },
  },
  vivaldi: {
    title: 'Vivaldi',
    extensionsPage: 'vivaldi://extensions',
    linux: {
      commands: ['vivaldi', 'vivaldi-stable'],
      folders: ['vivaldi'],
      flatpak: 'com.vivaldi.Vivaldi',
    },
    mac: { program: 'Vivaldi.app/Contents/MacOS/Vivaldi', folders: ['Vivaldi'] },
    windows: { program: 'Vivaldi/Application/vivaldi.exe', key: 'Google\\Chrome' },
  },
  firefox: {
    title: 'Firefox',
    extensionsPage: 'about:debugging#/runtime/this-firefox',
    linux: {
      commands: ['firefox', 'firefox-esr'],
      folders: ['.mozilla'],
      flatpak: 'org.mozilla.firefox',
    },
    mac: { program: 'Firefox.app/Contents/MacOS/firefox', folders: ['Mozilla'] },
    windows: { program: 'Mozilla Firefox/firefox.exe', key: 'Mozilla' },
  },
};
