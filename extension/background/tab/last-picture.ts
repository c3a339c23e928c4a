import type { Policy } from '../../../protocol/model/policy.ts';
import type { Screen } from '../../messages/adjust-calls.ts';
import type { ImageSpec } from './driver.ts';

/** A grab of the viewport with no `hide`, `mask` or `freeze`. capture/last-picture.ts knows when it still holds. */
export interface LastPicture {
  image: string;
  /** When its grab began. */
  at: number;
  spec: ImageSpec;
  screen: Screen;
  /** Of the documents that it shows. */
  frameIds: number[];
  /** What it was checked against. */
  policy: Policy;
  forTrail: boolean;
  /** A field, a key or a frame is covered in it, which an answer would have to tell of. */
  hasCovers: boolean;
  /** The page was changed for it, if only to hide the caret, and so was drawn again afterwards. */
  wasAdjusted: boolean;
}
