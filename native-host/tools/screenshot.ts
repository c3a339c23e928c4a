import * as z from 'zod';
import type { Subject } from '../../protocol/calls/capture.ts';
import { DEFAULT_LONG_SIDE, type Sizing } from '../../protocol/model/sizing.ts';
import { targetSchema } from '../../protocol/model/target.ts';
import {
  DEFAULT_QUALITY,
  FORMATS,
  type Format,
  formatNamedBy,
  MAX_SIDE,
  MAX_WEBP_SIDE,
  type ScreenshotAnswer,
  type ScreenshotOrder,
} from './picture.ts';
import { tabArgument, tabTool } from './tool.ts';

const selectors = z.array(z.string().trim().min(1).max(2000)).max(100).default([]);

const fields = z.strictObject({
  tab: tabArgument,
  fullPage: z.boolean().default(false).describe("The whole page; with target, all of that element's content"),
  target: targetSchema.optional().describe('Only this element'),
  padding: z.number().min(0).max(2000).optional().describe('With target: CSS pixels of its surroundings'),
  clip: z
    .strictObject({ x: z.number(), y: z.number(), width: z.number().min(1), height: z.number().min(1) })
    .optional()
    .describe('Only this area, in page CSS pixels'),
  part: z.int().min(1).optional().describe('With fullPage: that part of the page, at a readable size'),
  format: z
    .enum([...FORMATS, 'jpg'])
    .optional()
    .describe('Default jpeg'),
  quality: z.int().min(1).max(100).optional().describe('Default 80; not with png; webp at 100 is lossless'),
  maxLongSide: z.int().min(1).optional().describe('Scale down until the longest side fits'),
  transparent: z.boolean().default(false).describe('No white backdrop; png or webp, Chrome only'),
  hide: selectors.describe('CSS selectors of what to make invisible'),
  mask: selectors.describe('CSS selectors of what to cover with a magenta box'),
  freeze: z.boolean().default(false).describe('Stop animations, for repeatable pictures'),
  ifChanged: z.boolean().default(false).describe('List what changed since the last like capture; no image if nothing'),
  save: z.boolean().default(false).describe("Also write it to the user's screenshot folder"),
  filename: z.string().max(1000).optional().describe('With save: a name, not a path'),
});
type Input = z.output<typeof fields>;

function formatOf({ format, filename, transparent }: Input): Format {
  if (format === 'jpg') return 'jpeg';
  return format ?? formatNamedBy(filename ?? '') ?? (transparent ? 'png' : 'jpeg');
}

function conflictIn(input: Input): string | undefined {
  const format = formatOf(input);
  const named = formatNamedBy(input.filename ?? '');
  if (named && named !== format) return `format is ${format} but filename names ${named}; drop one of them`;
  if (format === 'png' && input.quality !== undefined)
    return 'quality does not apply to png; drop it, or use jpeg or webp';
  if (format === 'jpeg' && input.transparent) return 'transparent needs png or webp';
  if (input.clip && input.target) return 'give clip or target, not both';
  if (input.padding !== undefined && !input.target) return 'padding needs a target';
  if (input.part && (!input.fullPage || input.target || input.clip))
    return 'part needs fullPage, and no target or clip';
  if (input.filename !== undefined && !input.save) return 'filename needs save: true';
  return undefined;
}

function subjectOf({ target, clip, fullPage, part, padding = 0 }: Input): Subject | undefined {
  if (target) return { kind: 'element', target, whole: fullPage, padding };
  if (clip) return { kind: 'clip', clip };
  return fullPage ? { kind: 'page', part } : undefined;
}

function sizingOf(input: Input): Sizing {
  const maxSide = formatOf(input) === 'webp' ? MAX_WEBP_SIDE : MAX_SIDE;
  const isPlainViewport = !subjectOf(input) && !input.save && input.maxLongSide === undefined;
  const asked = input.maxLongSide ?? (isPlainViewport ? MAX_SIDE : DEFAULT_LONG_SIDE);
  return {
    basis: isPlainViewport ? 'css' : 'device',
    maxLongSide: asked <= MAX_SIDE ? Math.min(asked, maxSide) : asked,
    maxSide,
  };
}

export function orderOf(input: Input): ScreenshotOrder {
  const { quality = DEFAULT_QUALITY, transparent, hide, mask, freeze, ifChanged, save, filename } = input;
  return {
    subject: subjectOf(input),
    sizing: sizingOf(input),
    format: formatOf(input),
    quality,
    transparent,
    adjustments: { hide, mask, freeze },
    ifChanged,
    save,
    filename,
  };
}

/** What page_screenshot asks for when it is given no arguments. */
export const VIEWPORT_ORDER = orderOf(fields.parse({}));

function sizeWarnings({ save, maxLongSide }: Input, { scale, width, height }: ScreenshotAnswer): string[] {
  const wasFitted = maxLongSide === undefined && Math.max(width, height) >= DEFAULT_LONG_SIDE - 1;
  if (!save || !wasFitted || scale >= 0.5) return [];
  return [
    `The saved picture is at ${Math.round(scale * 100)}% of the page's size, too small to read. Set maxLongSide: ${MAX_SIDE} for the full size.`,
  ];
}

export const pageScreenshot = tabTool({
  name: 'page_screenshot',
  description:
    'See a tab, in front or behind, without taking focus. The default is the viewport (about 0.1 s, 1,500 tokens), where a position is a page_click point. fullPage scrolls through the page (0.05 to 0.5 s a screen, more if it loads on sight) and fits 1600 px; when the answer has `parts`, the text is too small, so ask for part 1, 2, … to read it. Nothing is saved unless you set save. For a picture that a person will open, set maxLongSide: 16384.',
  input: fields.superRefine((input, context) => {
    const message = conflictIn(input);
    if (message) context.addIssue({ code: 'custom', message });
  }),
  readOnly: true,
  reach: 'page',
  async run(input, context) {
    const result = await context.screenshot(orderOf(input));
    result.answer.warnings.push(...sizeWarnings(input, result.answer));
    return result;
  },
});
