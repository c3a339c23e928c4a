// The options of `tabshot capture`, and what they ask of the tools.
import { existsSync, statSync } from 'node:fs';
import { extname } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { type Emulation, emulationSchema } from '../../../protocol/model/emulation.ts';
import type { Rect, Size } from '../../../protocol/model/geometry.ts';
import { parseInput } from '../../../protocol/rpc/contract.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import type { StartOptions } from '../../tools/context.ts';
import { formatNamedBy, MAX_SIDE } from '../../tools/picture.ts';
import { pageScreenshot } from '../../tools/screenshot.ts';
import { wholeNumber } from './terminal.ts';

export interface Flags {
  from?: string;
  tab?: number | 'active';
  browser?: string;
  private?: boolean;
  signedIn?: string;
  waitFor?: string;
  delay?: number;
  fail?: boolean;
  viewport?: Size;
  scale?: number;
  dark?: boolean;
  fullPage?: boolean;
  part?: number;
  selector?: string;
  padding?: number;
  clip?: Rect;
  hide?: string[];
  mask?: string[];
  freeze?: boolean;
  format?: string;
  quality?: number;
  maxLongSide?: number;
  transparent?: boolean;
  filename?: string;
  output?: string;
  outDir?: string;
  json?: boolean;
}

const MAX_DELAY_MS = 3_600_000;

function parseClip(text: string): Rect {
  const [x, y, width, height, ...rest] = text.split(',').map(Number);
  if (x === undefined || y === undefined || !width || !height || rest.length) {
    throw new InvalidArgumentError('Expected X,Y,WIDTH,HEIGHT.');
  }
  return { x, y, width, height };
}

function parseViewport(text: string): Size {
  const [, width, height] = /^(\d+)[x×](\d+)$/i.exec(text) ?? [];
  if (!width || !height) throw new InvalidArgumentError('Expected WIDTHxHEIGHT, such as 1280x800.');
  return { width: Number(width), height: Number(height) };
}

function parseScale(text: string): number {
  if (!/^\d*\.?\d+$/.test(text)) throw new InvalidArgumentError('Expected a number, such as 2 or 1.5.');
  return Number(text);
}

function parseDelay(text: string): number {
  if (wholeNumber(text) > MAX_DELAY_MS) throw new InvalidArgumentError('Expected at most an hour, in milliseconds.');
  return Number(text);
}

/** An empty value is most often a shell variable that was not set. */
function notEmpty(text: string): string {
  if (!text.trim()) throw new InvalidArgumentError('It is empty.');
  return text;
}

export const repeated = (text: string, earlier: string[] = []): string[] => [...earlier, notEmpty(text)];

export function addCaptureOptions(command: Command): Command {
  return command
    .optionsGroup('What to open:')
    .option('--from <list>', 'a file with one address to a line; - is stdin', notEmpty)
    .option('--tab <id>', 'a tab from `tabshot tabs`', (text) => (text === 'active' ? text : wholeNumber(text)))
    .option('--browser <name>', 'a name or id from `tabshot browsers`')
    .option('--private', 'use a throwaway browser, which needs no set-up')
    .addOption(
      new Option('--signed-in <token>', 'use a throwaway browser with the sign-in that this vault token has kept')
        .argParser(notEmpty)
        .implies({ private: true }),
    )
    .option('--wait-for <css>', 'wait up to 30 s until this element shows', notEmpty)
    .option('--delay <ms>', 'then wait this long', parseDelay)
    .option('--fail', 'take an HTTP error as a failure, and save no picture of it')
    .optionsGroup('How the page is shown:')
    .option('--viewport <WxH>', 'the size of the viewport, in CSS pixels', parseViewport)
    .option('--scale <n>', 'device pixels per CSS pixel', parseScale)
    .option('--dark', 'prefer the dark colour scheme')
    .option('--hide <css>', 'make what matches invisible; may be repeated', repeated)
    .option('--mask <css>', 'cover what matches with a magenta box; may be repeated', repeated)
    .option('--freeze', 'stop animations, for repeatable pictures')
    .optionsGroup('What is in the picture:')
    .option('--full-page', "the whole page; with --selector, all of that element's content")
    .option('--part <n>', 'that part of a long page', wholeNumber)
    .option('--selector <css>', 'only this element')
    .option('--padding <px>', 'with --selector: this much of its surroundings', wholeNumber)
    .option('--clip <x,y,w,h>', 'only this area, in CSS pixels', parseClip)
    .optionsGroup('The file:')
    .option('--format <format>', 'jpeg (default), png or webp')
    .option('--quality <n>', '1 to 100 (default 80)', wholeNumber)
    .option('--max-long-side <px>', `scale down until the longest side fits (default ${MAX_SIDE})`, wholeNumber)
    .option('--transparent', 'no white backdrop (Chrome)')
    .option('--filename <name>', 'its name in the folder')
    .option('--out-dir <dir>', 'save in this folder, named after the address', notEmpty)
    .addOption(
      new Option('-o, --output <file>', 'write to this file; - is stdout')
        .argParser(notEmpty)
        .conflicts(['filename', 'outDir']),
    )
    .option('--json', 'print each whole answer as a line of JSON');
}

/** `-o` with a folder means `--out-dir`. A file's extension must be a format's, or none. */
export function withOutputResolved(flags: Flags): Flags {
  const { output } = flags;
  if (output === undefined || output === '-') return flags;
  const existing = existsSync(output) ? statSync(output) : undefined;
  if (/[\\/]$/.test(output) || existing?.isDirectory()) return { ...flags, output: undefined, outDir: output };
  const isPipeOrDevice = existing && !existing.isFile();
  if (extname(output) && !formatNamedBy(output) && !isPipeOrDevice) {
    throw new TabshotError('INVALID_INPUT', `-o: ${extname(output)} is no format of tabshot. Use .jpg, .png or .webp.`);
  }
  return flags;
}

/** What `--viewport`, `--scale` and `--dark` ask for, checked. Undefined when none is given. */
export function emulationOf({ viewport, scale, dark }: Flags): Emulation | undefined {
  if (!viewport && scale === undefined && !dark) return undefined;
  return parseInput(emulationSchema, { viewport, scale, colorScheme: dark ? 'dark' : undefined });
}

export function startOptions(flags: Flags, opensTabs: boolean): StartOptions {
  return {
    browser: flags.browser,
    private: flags.private,
    signedIn: flags.signedIn,
    ...(opensTabs && emulationOf(flags)),
  };
}

/** page_screenshot's arguments, checked. */
export function screenshotInput(flags: Flags): object {
  const { tab, fullPage, part, padding, clip, hide, mask, freeze, quality, transparent, filename, output } = flags;
  const asked = flags.format?.toLowerCase().replace(/^jpg$/, 'jpeg');
  const named = formatNamedBy(output ?? '');
  if (asked && named && asked !== named) {
    throw new TabshotError('INVALID_INPUT', `--format is ${asked} but -o names ${named}; drop one of them.`);
  }
  if (padding !== undefined && flags.selector === undefined) {
    throw new TabshotError('INVALID_INPUT', '--padding needs --selector.');
  }
  const input = {
    tab,
    part,
    padding,
    clip,
    hide,
    mask,
    freeze,
    quality,
    transparent,
    filename,
    fullPage: fullPage || part !== undefined,
    target: flags.selector === undefined ? undefined : { selector: flags.selector },
    format: asked ?? named ?? formatNamedBy(filename ?? ''),
    maxLongSide: flags.maxLongSide ?? MAX_SIDE,
    save: output === undefined,
  };
  parseInput(pageScreenshot.input, input);
  return input;
}
