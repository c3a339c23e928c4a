import { type Command, InvalidArgumentError, Option } from 'commander';
import * as z from 'zod';
import type { Rect, Size } from '../../../protocol/model/geometry.ts';
import { DEFAULT_LONG_SIDE } from '../../../protocol/model/sizing.ts';
import { parseInput } from '../../../protocol/rpc/contract.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import type { WireReply } from '../../link/client-calls.ts';
import { formatNamedBy } from '../../tools/picture.ts';
import { pageScreenshot } from '../../tools/screenshot.ts';
import { tabClose, tabOpen } from '../../tools/tabs.ts';
import type { HostClient } from '../host-client.ts';
import { writeOutput } from './output-file.ts';
import { print, printJson, tell, wholeNumber, withProgressBar } from './terminal.ts';
import { withClient } from './with-client.ts';

interface Flags {
  tab?: number | 'active';
  browser?: string;
  private?: boolean;
  viewport?: Size;
  fullPage?: boolean;
  part?: number;
  selector?: string;
  clip?: Rect;
  format?: string;
  quality?: number;
  maxLongSide?: number;
  transparent?: boolean;
  filename?: string;
  output?: string;
  json?: boolean;
}

const outcome = z.object({ savedTo: z.string().optional(), truncated: z.boolean(), warnings: z.array(z.string()) });

function parseClip(text: string): Rect {
  const [x, y, width, height, ...rest] = text.split(',').map(Number);
  if (x === undefined || y === undefined || !width || !height || rest.length) {
    throw new InvalidArgumentError('Expected X,Y,WIDTH,HEIGHT.');
  }
  return { x, y, width, height };
}

function parseViewport(text: string): Size {
  const [, width, height] = /^(\d+)x(\d+)$/i.exec(text) ?? [];
  if (!width || !height) throw new InvalidArgumentError('Expected WIDTHxHEIGHT, such as 1280x800.');
  return { width: Number(width), height: Number(height) };
}

/** Takes an address as people type one: "example.com" is https, and "localhost:3000" is http. */
function withScheme(address: string): string {
  if (/^[a-z][a-z\d+.-]*:(?!\d+($|[/?#]))/i.test(address)) return address;
  return `${/^(localhost|127(\.\d+){3}|\[::1\])($|[:/?#])/i.test(address) ? 'http' : 'https'}://${address}`;
}

function screenshotInput(flags: Flags): object {
  const { tab, fullPage, part, clip, quality, transparent, filename, output } = flags;
  const asked = flags.format?.toLowerCase().replace(/^jpg$/, 'jpeg');
  const named = formatNamedBy(output ?? '');
  if (asked && named && asked !== named) {
    throw new TabshotError('INVALID_INPUT', `--format is ${asked} but -o names ${named}; drop one of them.`);
  }
  const input = {
    ...{ tab, part, clip, quality, transparent, filename },
    fullPage: fullPage || part !== undefined,
    target: flags.selector === undefined ? undefined : { selector: flags.selector },
    format: asked ?? named,
    maxLongSide: flags.maxLongSide ?? DEFAULT_LONG_SIDE,
    save: output === undefined,
  };
  parseInput(pageScreenshot.input, input);
  return input;
}

async function capture(
  client: HostClient,
  url: string | undefined,
  flags: Flags,
  signal: AbortSignal,
): Promise<WireReply> {
  const opened =
    url && (await client.call(tabOpen, { input: { url, background: !flags.private }, image: 'none' }, { signal }));
  try {
    const request = { input: screenshotInput(flags), image: flags.output ? 'full' : 'none' } as const;
    const { answer, image } = await withProgressBar('Capturing', (onNote) =>
      client.call(pageScreenshot, request, { signal, onNote }),
    );
    const warnings = [opened ? opened.answer.warnings : [], answer.warnings].flat();
    return { answer: { ...answer, warnings }, image };
  } finally {
    if (opened && !flags.private) {
      // The user may have closed it already, and the picture or the capture's own error matters more.
      await client.call(tabClose, { input: { tab: opened.answer.tab }, image: 'none' }).catch(() => {});
    }
  }
}

async function run(address: string | undefined, flags: Flags, command: Command): Promise<void> {
  if (address === '' || flags.output === '') command.error('error: an argument is empty');
  const url = address && withScheme(address);
  if (url && flags.tab !== undefined) command.error('error: give a URL or --tab, not both');
  if (!url && flags.private) command.error('error: --private needs a URL');
  if (flags.output === '-' && flags.json) command.error('error: --json and -o - cannot share stdout');
  if (flags.output === '-' && process.stdout.isTTY) command.error('error: -o - would print an image to the terminal');
  // Bad usage is named before a browser is started.
  if (url) parseInput(tabOpen.input, { url });
  screenshotInput(flags);

  const start = { browser: flags.browser, private: flags.private, viewport: flags.viewport };
  const { answer, image } = await withClient(start, (client, signal) => capture(client, url, flags, signal));
  if (flags.output && image) answer.savedTo = await writeOutput(flags.output, Buffer.from(image.data, 'base64'));
  if (flags.json) return printJson(answer);
  const { savedTo, truncated, warnings } = outcome.parse(answer);
  for (const warning of warnings) tell(`warning: ${warning}`);
  if (truncated && !warnings.length) tell('warning: The picture was cut short.');
  if (savedTo) print(savedTo);
}

export function addCaptureCommand(program: Command): void {
  program
    .command('capture')
    .description('save a picture of the tab in front, another tab or a URL, and print its path')
    .argument('[url]', 'open this behind your tab, capture it and close it')
    .option('--tab <id>', 'a tab from `tabshot tabs`', (text) => (text === 'active' ? text : wholeNumber(text)))
    .option('--browser <name>', 'a name or id from `tabshot browsers`')
    .option('--private', 'use a throwaway browser, which needs no set-up')
    .option('--viewport <WxH>', 'with --private: the size of its viewport', parseViewport)
    .option('--full-page', 'the whole page, or the panel that scrolls')
    .option('--part <n>', 'that part of the page, at a readable size', wholeNumber)
    .option('--selector <css>', 'only this element')
    .option('--clip <x,y,w,h>', 'only this area, in CSS pixels', parseClip)
    .option('--format <format>', 'jpeg (default), png or webp')
    .option('--quality <n>', '1 to 100 (default 80)', wholeNumber)
    .option(
      '--max-long-side <px>',
      `scale down until the longest side fits (default ${DEFAULT_LONG_SIDE})`,
      wholeNumber,
    )
    .option('--transparent', 'no white backdrop (Chrome)')
    .addOption(new Option('--filename <name>', 'its name in the screenshot folder').conflicts('output'))
    .option('-o, --output <file>', 'write to this file instead; - is stdout')
    .option('--json', 'print the whole answer as JSON')
    .action(run);
}
