// `look: true`: the viewport picture that comes with the answer of a navigation or an action.

import type { PageName } from '../../protocol/calls/act.ts';
import { failureOf } from '../../protocol/rpc/errors.ts';
import type { ActionAnswer, Arrival, TabContext, ToolResult } from '../tools/context.ts';
import type { LookAnswer } from '../tools/picture.ts';
import { VIEWPORT_ORDER } from '../tools/screenshot.ts';
import { type AdmittedCall, blackoutContext, tabContext } from './context.ts';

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

/** Adds the picture to a result. What was done stays done, so a picture that cannot be had is a warning. */
export async function withLook(result: ToolResult, admitted: AdmittedCall, tab: number): Promise<ToolResult> {
  if ('closed' in result.answer && result.answer.closed) return result;
  if ('dialog' in result.answer && result.answer.dialog)
    return { answer: withWarnings(result.answer, ['There is no picture while the dialog is open.']) };
  const { blackout } = admitted.browser.secrets;
  const looking = { ...admitted, call: { ...admitted.call, name: 'page_screenshot' } };
  try {
    const screenshot: TabContext['screenshot'] = blackout
      ? blackoutContext(looking, tab, blackout).blackScreenshot
      : tabContext(looking, tab).screenshot;
    const { answer, picture, page } = await screenshot(VIEWPORT_ORDER);
    const done = page ? namingPictured(result.answer, page, admitted) : result.answer;
    const { redaction, reason, format, width, height, region, scale, masked, inline, warnings } = answer;
    const isCopy = inline && (inline.width !== width || inline.format !== format);
    const look: LookAnswer = { redaction, reason, format, width, height, region, scale, masked };
    return { answer: withWarnings({ ...done, ...look, ...(isCopy && { inline }) }, warnings), picture };
  } catch (error) {
    admitted.signal.throwIfAborted();
    const { code, message } = failureOf(error);
    // That error says to call again, which would repeat the action.
    const why = code === 'APPROVAL_PENDING' ? 'The user has not allowed its page. page_screenshot asks them.' : message;
    const cause = blackout ? '' : ` ${why}`;
    return { answer: withWarnings(result.answer, [`This was done, but there is no picture of it.${cause}`]) };
  }
}
