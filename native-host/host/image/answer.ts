// From a finished picture to page_screenshot's answer: the copy for a model, the saved file, and what they show.
import { savePicture } from '../../home/save-picture.ts';
import { screenshotFolder } from '../../home/screenshot-folder.ts';
import type { ToolResult } from '../../tools/context.ts';
import type { ScreenshotAnswer, ScreenshotOrder } from '../../tools/picture.ts';
import { fitInline } from './inline.ts';
import type { Screenshot } from './screenshot.ts';

export interface Delivery {
  /** Whether the client wants a copy within a model's limits. */
  inline: boolean;
  /** As the config has it. */
  screenshotDir: string;
  signal: AbortSignal;
}

const rounded = (value: number, digits: number): number => Number(value.toFixed(digits));

export async function screenshotAnswer(
  shot: Omit<Screenshot, 'dpr' | 'via' | 'page'> & Partial<Pick<Screenshot, 'via'>> & Pick<ScreenshotAnswer, 'changed'>,
  { quality, transparent, save, filename }: ScreenshotOrder,
  { inline, screenshotDir, signal }: Delivery,
): Promise<ToolResult<ScreenshotAnswer>> {
  const { picture, region, scale, truncated, via, masked, changed, parts, warnings } = shot;
  const isWanted = changed?.length !== 0;
  signal.throwIfAborted();
  const [sent, savedTo] = await Promise.all([
    inline && isWanted ? fitInline(picture, quality, transparent, shot.forCopy) : undefined,
    save ? savePicture(picture, screenshotFolder(screenshotDir), filename) : undefined,
  ]);
  const answer: ScreenshotAnswer = {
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
    masked,
    changed,
    savedTo,
    parts,
    inline: sent && {
      format: sent.format,
      width: sent.width,
      height: sent.height,
      scale: rounded(scale * (Math.max(sent.width, sent.height) / Math.max(picture.width, picture.height)), 6),
    },
    warnings,
  };
  return { answer, picture: isWanted ? (sent ?? picture) : undefined };
}
