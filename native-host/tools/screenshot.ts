import * as z from 'zod';
import type { Subject, Via } from '../../protocol/calls/capture.ts';
import { isEmpty, type Rect } from '../../protocol/model/geometry.ts';
import { FORMATS, type Format, formatNamedBy, type Picture } from '../../protocol/model/picture.ts';
import type { Sizing } from '../../protocol/model/sizing.ts';
import { targetSchema } from '../../protocol/model/target.ts';
import { DEFAULT_LONG_SIDE, DEFAULT_QUALITY, MAX_SIDE, MAX_WEBP_SIDE } from '../../protocol/rpc/limits.ts';
import type { Config } from '../home/config.ts';
import { fromHome } from '../home/paths.ts';
import { refusal } from '../host/blackout/fixed-errors.ts';
import { savePicture } from '../host/image/save.ts';
import type { Shot } from '../host/image/screenshot.ts';
import { type Outcome, tabArgument, tabTool } from './tool.ts';

const fields = z.strictObject({
  tab: tabArgument,
  fullPage: z.boolean().default(false).describe('The whole page, or the panel that scrolls'),
  target: targetSchema.optional().describe('Only this element'),
  clip: z
    .strictObject({ x: z.number(), y: z.number(), width: z.number().min(1), height: z.number().min(1) })
    .optional()
    .describe('Only this area, in page CSS pixels'),
  part: z.int().min(1).optional().describe('With fullPage: that part of the page, at a readable size'),
  format: z.enum(FORMATS).optional().describe('Default jpeg'),
  quality: z.int().min(1).max(100).optional().describe('Default 80; not with png'),
  maxLongSide: z.int().min(1).optional().describe('Scale down until the longest side fits'),
  transparent: z.boolean().default(false).describe('No white backdrop; png or webp, Chrome only'),
  save: z.boolean().default(false).describe("Also write it to the user's screenshot folder"),
  filename: z.string().max(1000).optional().describe('With save: a name, not a path'),
});
type Input = z.output<typeof fields>;

function formatOf({ format, filename, transparent }: Input): Format {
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
  if (input.part && (!input.fullPage || input.target || input.clip))
    return 'part needs fullPage, and no target or clip';
  if (input.filename !== undefined && !input.save) return 'filename needs save: true';
  return undefined;
}

function subjectOf({ target, clip, fullPage, part }: Input): Subject | undefined {
  if (target) return { kind: 'element', target };
  if (clip) return { kind: 'clip', clip };
  return fullPage ? { kind: 'page', part } : undefined;
}

function sizingOf(input: Input): Sizing {
  const maxSide = formatOf(input) === 'webp' ? MAX_WEBP_SIDE : MAX_SIDE;
  const isLook = !subjectOf(input) && !input.save && input.maxLongSide === undefined;
  const asked = input.maxLongSide ?? (isLook ? MAX_SIDE : DEFAULT_LONG_SIDE);
  return {
    basis: isLook ? 'css' : 'device',
    maxLongSide: asked <= MAX_SIDE ? Math.min(asked, maxSide) : asked,
    maxSide,
  };
}

export interface Screenshot {
  redaction: 'none' | 'blackout';
  reason?: string;
  format: Format;
  width: number;
  height: number;
  /** What was covered, in CSS pixels. */
  region: Rect;
  /** Image pixels per CSS pixel. */
  scale: number;
  truncated: boolean;
  via?: Via;
  savedTo?: string;
  /** How many readable parts the page has, when it had to be shrunk below half size or a part was asked for. */
  parts?: number;
  /** What was sent over MCP. */
  inline?: { format: Format; width: number; height: number; scale: number };
  warnings: string[];
}

const rounded = (value: number, digits: number): number => Number(value.toFixed(digits));

const BLACKOUT_REASON =
  'A secret was filled in this session, so every screenshot is black. The page has not failed: do not repeat your last action. Use page_observe.';

/** Saves the picture if that was asked for, and says what it is. */
async function answerFor(
  shot: Omit<Shot, 'dpr' | 'via'> & { via?: Via },
  sent: Picture | undefined,
  input: Input,
  config: Config,
): Promise<Screenshot> {
  const { picture, region, scale, truncated, via, parts, warnings } = shot;
  return {
    redaction: 'none',
    format: picture.format,
    width: picture.width,
    height: picture.height,
    region: {
      x: rounded(region.x, 2),
      y: rounded(region.y, 2),
      width: rounded(region.width, 2),
      height: rounded(region.height, 2),
    },
    scale: rounded(scale, 6),
    truncated,
    via,
    savedTo: input.save ? await savePicture(picture, fromHome(config.screenshotDir), input.filename) : undefined,
    parts,
    inline: sent && {
      format: sent.format,
      width: sent.width,
      height: sent.height,
      scale: rounded(scale * (Math.max(sent.width, sent.height) / Math.max(picture.width, picture.height)), 6),
    },
    warnings,
  };
}

export const pageScreenshot = tabTool({
  name: 'page_screenshot',
  description:
    'See a tab, in front or behind, without taking focus. The default is the viewport (about 0.1 s, 1,500 tokens), where a position is a page_click point. fullPage scrolls through the page (0.05 to 0.5 s a screen, more if it loads on sight) and fits 1600 px; when the answer has `parts`, the text is too small, so ask for part 1, 2, … to read it. Nothing is saved unless you set save.',
  input: fields.superRefine((input, context) => {
    const message = conflictIn(input);
    if (message) context.addIssue({ code: 'custom', message });
  }),
  readOnly: true,
  reach: 'page',
  async run(input, { browser, config, tab, checkTab, image, signal, progress }): Promise<Outcome<Screenshot>> {
    // Loaded here so that clients, which import this file for its schema, do not load sharp.
    const { fitInline, shoot } = await import('../host/image/screenshot.ts');
    const { transparent, quality = DEFAULT_QUALITY } = input;
    const order = {
      tab,
      subject: subjectOf(input),
      sizing: sizingOf(input),
      format: formatOf(input),
      quality,
      transparent,
      preferDebugger: browser.prefersDebugger(config),
    };
    const shot = await shoot(browser.pixels, order, {
      signal,
      progress,
    });
    const { picture } = shot;
    await checkTab();
    const sent = image === 'inline' ? await fitInline(picture, quality, transparent) : undefined;
    signal.throwIfAborted();
    const answer = await answerFor(shot, sent, input, config);
    return { answer, picture: sent ?? picture };
  },
  inBlackout: {
    leavesPageAlone: true,
    async run(input, { blackout: { viewport }, config, image }): Promise<Outcome<Screenshot>> {
      if (isEmpty(viewport)) throw refusal('SCREENSHOT_WITHHELD');
      const { blackPicture, fitInline } = await import('../host/image/screenshot.ts');
      const picture = await blackPicture(viewport);
      const sent = image === 'inline' ? await fitInline(picture, DEFAULT_QUALITY, false) : undefined;
      const shot = { picture, region: { x: 0, y: 0, ...viewport }, scale: 1, truncated: false, warnings: [] };
      const answer = {
        ...(await answerFor(shot, sent, input, config)),
        redaction: 'blackout',
        reason: BLACKOUT_REASON,
      } as const;
      return { answer, picture: sent ?? picture };
    },
  },
});
