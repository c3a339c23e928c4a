// One picture for `tabshot capture`: open the page, wait, capture, save, and close the page again.
import { STATUS_CODES } from 'node:http';
import { resolve } from 'node:path';
import * as z from 'zod';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import { sleep } from '../../../protocol/rpc/waiting.ts';
import { savePicture } from '../../home/save-picture.ts';
import type { WireReply } from '../../link/client-calls.ts';
import { pageEmulate } from '../../tools/emulate.ts';
import { FORMATS } from '../../tools/picture.ts';
import { pageWait } from '../../tools/reading.ts';
import { pageScreenshot } from '../../tools/screenshot.ts';
import { tabClose, tabOpen } from '../../tools/tabs.ts';
import type { HostClient } from '../host-client.ts';
import { emulationOf, type Flags, screenshotInput } from './capture-options.ts';
import { writeOutput } from './output-file.ts';

const WAIT_FOR_MS = 30_000;

export interface PageJob {
  client: HostClient;
  flags: Flags;
  /** Left out for a tab that is open already. */
  url?: string;
  /** The file's name, when it is not the user's choice or the time. */
  name?: string;
  /** The browser ends right after this picture, so the tab needs no closing. */
  isLastInBrowser?: boolean;
  signal: AbortSignal;
  progress: (fraction: number) => void;
}

const tabAnswerSchema = z.object({ tab: z.int(), status: z.int().optional(), warnings: z.array(z.string()) });
const capturedSchema = z.looseObject({
  format: z.enum(FORMATS),
  savedTo: z.string().optional(),
  truncated: z.boolean(),
  warnings: z.array(z.string()),
});
export type Captured = z.infer<typeof capturedSchema>;

async function takePicture({ client, flags, name, signal, progress }: PageJob, tab = flags.tab): Promise<Captured> {
  if (flags.waitFor) {
    const input = { tab, target: { selector: flags.waitFor }, timeoutMs: WAIT_FOR_MS };
    await client.call(pageWait, { input, image: 'none' }, { signal });
  }
  if (flags.delay) await sleep(flags.delay, signal);
  const hostSaves = flags.output === undefined && flags.outDir === undefined;
  // The slash keeps an address that ends in ".png" from choosing the format.
  const filename = flags.filename ?? (name && `${name.slice(0, 500)}/`);
  const input = { ...screenshotInput(flags), tab, save: hostSaves, filename: hostSaves ? filename : undefined };
  const reply = await client.call(
    pageScreenshot,
    { input, image: hostSaves ? 'none' : 'full' },
    { signal, onNote: progress },
  );
  return hostSaves ? capturedSchema.parse(reply.answer) : save(reply, flags, filename);
}

async function save(
  { answer, image }: WireReply,
  { output, outDir = '' }: Flags,
  filename?: string,
): Promise<Captured> {
  const captured = capturedSchema.parse(answer);
  const bytes = Buffer.from(image?.data ?? '', 'base64');
  const savedTo = await (output
    ? writeOutput(output, bytes)
    : savePicture({ bytes, format: captured.format }, resolve(outDir), filename));
  return { ...captured, savedTo };
}

export function httpErrorOf(status: unknown): string | undefined {
  if (typeof status !== 'number' || status < 400) return undefined;
  return `The server answered HTTP ${[status, STATUS_CODES[status]].filter(Boolean).join(' ')}.`;
}

/** The host undoes the emulation when this command's connection ends. */
async function captureOpenTab(job: PageJob): Promise<Captured> {
  const { client, flags, signal } = job;
  const emulation = emulationOf(flags);
  if (!emulation) return takePicture(job);
  const { answer } = await client.call(
    pageEmulate,
    { input: { tab: flags.tab, ...emulation }, image: 'none' },
    { signal },
  );
  const { tab, warnings } = tabAnswerSchema.parse(answer);
  const captured = await takePicture(job, tab);
  return { ...captured, warnings: [...warnings, ...captured.warnings] };
}

export async function capturePage(job: PageJob): Promise<Captured> {
  const { client, flags, url, signal } = job;
  if (!url) return captureOpenTab(job);
  const opened = await client.call(tabOpen, { input: { url, background: !flags.private }, image: 'none' }, { signal });
  const { tab, status, warnings } = tabAnswerSchema.parse(opened.answer);
  try {
    const httpError = httpErrorOf(status);
    if (httpError && flags.fail) throw new TabshotError('NAVIGATION_FAILED', httpError);
    const captured = await takePicture(job, tab);
    return { ...captured, status, warnings: [...(httpError ? [httpError] : []), ...warnings, ...captured.warnings] };
  } finally {
    if (!job.isLastInBrowser) {
      await client
        .call(tabClose, { input: { tab }, image: 'none' })
        .catch(ignoring("the user may have closed the tab, and the picture or the capture's own error matters more"));
    }
  }
}
