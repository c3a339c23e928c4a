// The test files that run only on some systems, by what they need. CONTRIBUTING.md has the same in words.

const LINUX_ONLY = {
  'xdotool, for real keys and clicks': ['browser/acting', 'browser/blackout', 'browser/popup'],
  '/proc, to find processes': ['browser/faults', 'browser/private'],
  "util-linux's script, for a terminal": ['browser/clients', 'browser/command-line', 'storage/vault'],
  'unshare, for a small disk or a sandbox': ['storage/full-disk', 'browser/sandbox'],
  'D-Bus and GNOME Keyring': ['browser/keychain'],
  Tesseract: ['browser/screenshot'],
  "Linux's folders and names of browsers": ['browser/doctor', 'browser/package'],
};

const NOT_ON_WINDOWS = {
  'a POSIX shell': ['unit/setup', 'unit/other-systems', 'unit/files', 'storage/audit-faults'],
  'file modes': ['storage/audit-cli', 'storage/audit-store'],
  'symbolic links, which take a privilege': ['unit/local-files', 'storage/config-update'],
  'Unix sockets': ['unit/link'],
};

export function leftOutOn(platform) {
  const needs = { ...(platform !== 'linux' && LINUX_ONLY), ...(platform === 'win32' && NOT_ON_WINDOWS) };
  return Object.values(needs).flatMap((names) => names.map((name) => `tests/${name}.test.ts`));
}
