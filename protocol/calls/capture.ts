import * as z from 'zod';
import { scopeSchema } from '../model/policy.ts';
import { targetSchema } from '../model/target.ts';

const size = z.object({ width: z.number(), height: z.number() });
const rect = size.extend({ x: z.number(), y: z.number() });

/** How a page is to differ in its picture. */
const adjustments = z.object({
  /** Selectors of what is to be invisible. */
  hide: z.array(z.string()),
  /** Selectors of what is to be covered by a box. */
  mask: z.array(z.string()),
  /** Whether animations are to stand still. */
  freeze: z.boolean(),
  /** The picture will be stored, so keys are covered too. */
  forTrail: z.boolean().optional(),
});
export type Adjustments = z.infer<typeof adjustments>;

export const FOR_TRAIL: Adjustments = { hide: [], mask: [], freeze: false, forTrail: true };

const request = scopeSchema.extend({
  sizing: z.object({ basis: z.enum(['css', 'device']), maxLongSide: z.number(), maxSide: z.number() }),
  /** The encoding that the host would like to pass on untouched. */
  format: z.enum(['jpeg', 'png']),
  quality: z.int(),
  transparent: z.boolean(),
  adjustments: adjustments.optional(),
});
export type CaptureRequest = z.infer<typeof request>;

const subject = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('page'), part: z.int().optional() }),
  z.object({ kind: z.literal('clip'), clip: rect }),
  z.object({
    kind: z.literal('element'),
    target: targetSchema,
    /** All of its content, and not only its box. */
    whole: z.boolean(),
    /** CSS pixels of the surroundings on each side. */
    padding: z.number(),
  }),
]);
export type Subject = z.infer<typeof subject>;

const via = z.enum(['visible', 'debugger', 'captureTab']);
export type Via = z.infer<typeof via>;

const taken = z.object({
  page: z.object({ url: z.string(), title: z.string() }),
  /** What was covered, in the page's CSS pixels. */
  region: rect,
  /** Device pixels per CSS pixel, zoom included. */
  dpr: z.number().positive(),
  via,
  /** How many sensitive fields were hidden. */
  masked: z.int().optional(),
  warnings: z.array(z.string()),
});

const viewportShot = taken.extend({ image: z.string() });
export type ViewportShot = z.infer<typeof viewportShot>;

/** Pixels to copy, in device pixels: `from` in a tile, `to` in its pane. Later patches cover earlier ones. */
const patch = z.object({ from: rect, to: rect });
export type Patch = z.infer<typeof patch>;

/** Red, green, blue and alpha, each from 0 to 255. */
const colour = z.array(z.int().min(0).max(255)).length(4);
export type Colour = z.infer<typeof colour>;

/** One step of putting the panes together: what fills `to` in the page. Later steps cover earlier ones. */
const placement = z.union([
  z.object({
    to: rect,
    pane: z.int(),
    from: rect,
    /** Not a copy, but the usual colour of each column, each row or all of `from`: a pane's surroundings, made longer. */
    spread: z.enum(['down', 'across', 'both']).optional(),
  }),
  z.object({ to: rect, colour }),
]);
export type Placement = z.infer<typeof placement>;
export type Spread = 'down' | 'across' | 'both';

const tile = z.object({
  /** A grab of the viewport, which may be smaller than `viewport`. */
  image: z.string(),
  viewport: size,
  /** The number of the pane that it shows. A picture has one pane, and one more for each that scrolls within it. */
  pane: z.int(),
  patches: z.array(patch),
  /** Where the picture's corner lies in the pane, and the picture's shrink, as far as is known by now. */
  origin: z.object({ x: z.number(), y: z.number() }),
  shrink: z.number().positive(),
  /** How the picture would be put together if nothing more changed. */
  expected: z.object({ bounds: rect, placements: z.array(placement) }).optional(),
  /** From 0 to 1. */
  progress: z.number(),
});
export type Tile = z.infer<typeof tile>;

const stitched = taken.extend({
  /** The part of the page that the picture covers. */
  bounds: rect,
  shrink: z.number().positive(),
  placements: z.array(placement),
  truncated: z.boolean(),
  parts: z.int().optional(),
});
export type Stitched = z.infer<typeof stitched>;

/** What the host asks of the extension for pixels. */
export const captureCalls = {
  captureViewport: { params: request, result: viewportShot },
  captureTiles: { params: request.extend({ subject }), note: tile, result: stitched },
};
