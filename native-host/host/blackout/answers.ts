// What an agent gets in place of a page: a black picture, and an observation of what its action did.
import { isEmpty } from '../../../protocol/model/geometry.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import type { LookOption, TabCall, ToolResult } from '../../tools/context.ts';
import type { ScreenshotAnswer, ScreenshotOrder } from '../../tools/picture.ts';
import { VIEWPORT_ORDER } from '../../tools/screenshot.ts';
import { type Delivery, screenshotAnswer } from '../image/answer.ts';
import { encode } from '../image/codec.ts';
import { type Done, withoutPicture, withPicture } from '../image/look.ts';
import type { Blackout } from './blackout.ts';
import { refusal } from './fixed-errors.ts';
import { observe } from './observation.ts';

export type AnsweredCall = TabCall & { delivery: Delivery; blackout: Blackout };

const REASON =
  'A secret was filled in this session, so every screenshot is black. The page has not failed: do not repeat your last action. Use page_observe.';

export async function blackScreenshot(
  order: ScreenshotOrder,
  { blackout, delivery }: AnsweredCall,
): Promise<ToolResult<ScreenshotAnswer>> {
  const { viewport } = blackout;
  if (isEmpty(viewport)) throw refusal('SCREENSHOT_WITHHELD');
  const black = await encode({ width: 1, height: 1, channels: 3, data: Buffer.alloc(3) }, viewport, 'png', 100);
  const shot = { picture: black, region: { x: 0, y: 0, ...viewport }, scale: 1, truncated: false, warnings: [] };
  const { answer, picture } = await screenshotAnswer(shot, { ...order, transparent: false }, delivery);
  return { answer: { ...answer, redaction: 'blackout', reason: REASON }, picture };
}

/** The result of a call that has changed a tab. A page that cannot be read gives no observation. */
export async function withObservation<Answer extends Done>(
  done: Answer,
  { look }: LookOption,
  call: AnsweredCall,
): Promise<ToolResult<Answer>> {
  const observation = await observe(call, call.blackout).catch(
    ignoring('the action was done, so its answer must come'),
  );
  const answer = { ...done, observation };
  if (!look) return { answer };
  if (done.closed || done.dialog) return withoutPicture(answer);
  const black = await blackScreenshot(VIEWPORT_ORDER, call).catch(ignoring('the answer says that there is no picture'));
  return black ? withPicture(answer, black) : withoutPicture(answer);
}
