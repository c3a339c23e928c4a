// `look: true`: the viewport picture that comes with the answer of a navigation or an action.

import type { PageName } from '../../protocol/calls/act.ts';
import type { LookRequest } from '../../protocol/calls/look.ts';
import { ignoring } from '../../protocol/rpc/debug-log.ts';
import type { ActionAnswer, Arrival, ToolResult } from '../tools/context.ts';
import type { LookAnswer, ScreenshotAnswer } from '../tools/picture.ts';
import { VIEWPORT_ORDER } from '../tools/screenshot.ts';
import { type AdmittedCall, answerWithScreenshot, blackoutContext } from './context.ts';
import { viewportScreenshot } from './image/screenshot.ts';

export const LOOK_REQUEST: LookRequest = {
  sizing: VIEWPORT_ORDER.sizing,
  format: 'jpeg',
  quality: VIEWPORT_ORDER.quality,
};

function warningsOf(answer: object): unknown[] {
  return 'warnings' in answer && Array.isArray(answer.warnings) ? answer.warnings : [];
}

const withWarnings = (answer: object, more: string[]): object =>
  more.length ? { ...answer, warnings: [...new Set([...warningsOf(answer), ...more])] } : answer;

/** A page can send the tab on while the picture waits for it, as a sign-in does. The answer then names the later page. */
function namingPictured(answer: Partial<Arrival & ActionAnswer>, page: PageName, { policy }: AdmittedCall): object {
  const { url } = answer.navigated ?? answer;
  if (url === undefined || url === page.url) return answer;
  const outdated = policy.unseenWarnings(url);
  const warnings = answer.warnings?.filter((warning) => !outdated.includes(warning));
  return { ...answer, ...(answer.navigated ? { navigated: page } : { ...page, status: undefined }), warnings };
}

function withPicture(done: object, { answer, picture }: ToolResult<ScreenshotAnswer>): ToolResult {
  const { redaction, reason, format, width, height, region, scale, masked, inline, warnings } = answer;
  const isCopy = inline && (inline.width !== width || inline.format !== format);
  const look: LookAnswer = { redaction, reason, format, width, height, region, scale, masked };
  return { answer: withWarnings({ ...done, ...look, ...(isCopy && { inline }) }, warnings), picture };
}

/** Adds the picture to a result. What was done stays done, so a picture that cannot be had is a warning. */
export async function withLook(result: ToolResult, admitted: AdmittedCall, tab: number): Promise<ToolResult> {
  if ('closed' in result.answer && result.answer.closed) return result;
  if ('dialog' in result.answer && result.answer.dialog)
    return { answer: withWarnings(result.answer, ['There is no picture while the dialog is open.']) };
  const { blackout } = admitted.browser.secrets;
  const { looked } = admitted.look;
  const looking = { ...admitted, call: { ...admitted.call, name: 'page_screenshot' } };
  try {
    if (blackout)
      return withPicture(result.answer, await blackoutContext(looking, tab, blackout).blackScreenshot(VIEWPORT_ORDER));
    if (looked && 'shot' in looked) {
      const shot = await viewportScreenshot(looked.shot, VIEWPORT_ORDER);
      const pictured = await answerWithScreenshot(shot, VIEWPORT_ORDER, looking, tab);
      return withPicture(namingPictured(result.answer, admitted.policy.describe(shot.page), admitted), pictured);
    }
  } catch (error) {
    admitted.signal.throwIfAborted();
    ignoring('the answer says that there is no picture')(error);
  }
  const cause = looked && 'failure' in looked ? ` ${looked.failure.message}` : '';
  return { answer: withWarnings(result.answer, [`This was done, but there is no picture of it.${cause}`]) };
}
