import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import * as z from 'zod';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import { pageScreenshot } from '../../tools/screenshot.ts';
import { tabClose, tabOpen } from '../../tools/tabs.ts';
import { HostClient } from '../host-client.ts';

/** A display's colour profile shifts a capture's colours. */
const TOLERANCE = 60;
const COLOURS = [
  [200, 40, 40],
  [40, 160, 40],
  [40, 40, 200],
];

const shot = z.object({ width: z.int(), height: z.int(), via: z.string() });

async function capture(browser: string, url: string): Promise<{ answer: unknown; bytes: Buffer }> {
  const client = new HostClient();
  await client.start({ browser });
  try {
    const opened = await client.call(tabOpen, { input: { url }, image: 'none' });
    const { tab } = opened.answer;
    const { answer, image } = await client
      .call(pageScreenshot, { input: { tab, format: 'png' }, image: 'full' })
      .finally(() =>
        client
          .call(tabClose, { input: { tab }, image: 'none' })
          .catch(ignoring("the capture's own outcome matters more")),
      );
    return { answer, bytes: Buffer.from(image?.data ?? '', 'base64') };
  } finally {
    await client.end();
  }
}

/** Opens a page of one colour behind the user's tab, captures it unsaved, and checks its pixels. */
export async function trialCapture(browser: string): Promise<string> {
  const colour = COLOURS[randomInt(COLOURS.length)] ?? [];
  const page = `<!doctype html><meta name="darkreader-lock"><title>tabshot doctor</title><body style="background:rgb(${colour})">`;
  const server = createServer((_request, response) => response.setHeader('content-type', 'text/html').end(page));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    const { port } = z.object({ port: z.int() }).parse(server.address());
    const { answer, bytes } = await capture(browser, `http://127.0.0.1:${port}/`);
    const { default: sharp } = await import('sharp');
    const mean = await sharp(bytes).resize(1, 1, { fit: 'fill' }).raw().toBuffer();
    if (colour.some((value, channel) => Math.abs(value - mean.readUInt8(channel)) > TOLERANCE)) {
      throw new TabshotError(
        'INTERNAL',
        'The picture does not show the test page. Check for a proxy that takes 127.0.0.1, forced colours, or a policy against screenshots.',
      );
    }
    const { width, height, via } = shot.parse(answer);
    return `${width}x${height} of a tab behind, via ${via}`;
  } finally {
    server.close().closeAllConnections();
  }
}
