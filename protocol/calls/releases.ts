import type { Release } from './host.ts';

/** Says which side to update, when the two cannot work together. */
export function releaseMismatch(host: Release, extension: Release): string | undefined {
  if (host.protocol === extension.protocol && host.version === extension.version) return undefined;
  const order =
    host.protocol - extension.protocol || host.version.localeCompare(extension.version, 'en', { numeric: true });
  const versions = `The extension is ${extension.version} and the host is ${host.version}.`;
  return order > 0
    ? `${versions} Update the extension: run \`tabshot setup\`, then reload it on the browser's extensions page.`
    : `${versions} Update the host: install the newer tabshot package, run \`tabshot setup\` and restart the browser.`;
}
