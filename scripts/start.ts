// `npm start [-- URL] [options of tabshot capture]`: a full-length picture of the demo page, or of URL.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { installedBrowsers } from '../native-host/setup/installed.ts';
import { thisMachine } from '../native-host/setup/machine.ts';
import { tabshot } from './run.ts';
import { installPackages } from './system-packages.ts';

async function serveDemo(): Promise<string> {
  const page = await readFile(new URL('demo.html', import.meta.url));
  const server = createServer((_request, response) => response.setHeader('content-type', 'text/html').end(page));
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}

if (installedBrowsers(thisMachine()).every(({ confinedBy }) => confinedBy)) {
  const need = 'Install Chrome, Chromium or Firefox first, and not as a Snap or Flatpak.';
  await installPackages(['chromium', 'fonts-liberation'], need);
}

const args = process.argv.slice(2);
const demo = !args[0] || args[0].startsWith('-') ? [await serveDemo()] : [];
await tabshot('capture', ...demo, ...args, '--private', '--full-page');
