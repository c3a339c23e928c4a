// The calls that read a page. Each checks the site of the page that was really read, and tells the trail of it.
import type { PageName } from '../../protocol/calls/act.ts';
import type { Looked } from '../../protocol/calls/look.ts';
import { ignoring } from '../../protocol/rpc/debug-log.ts';
import type { ActionAnswer, Arrival, ToolResult } from '../tools/context.ts';
import type { ScreenshotAnswer, ScreenshotOrder } from '../tools/picture.ts';
import { pageScreenshot, VIEWPORT_ORDER } from '../tools/screenshot.ts';
import type { CallInTab } from './admitted-call.ts';
import { screenshotAnswer } from './image/answer.ts';
import { type Done, withoutPicture, withPicture } from './image/look.ts';
import { type Screenshot, takeScreenshot, viewportScreenshot } from './image/screenshot.ts';
import type { CallPolicy } from './policy.ts';

/** Gives the page's title and address as the caller may see them. */
export async function pageWasRead(
  tool: string,
  page: PageName,
  { policy, scope }: CallInTab,
): Promise<PageName & { warnings: string[] }> {
  policy.refuseRead(page);
  const warnings = (await policy.recorder?.firstRead(tool, scope.tab, page)) ?? [];
  return { ...policy.describe(page), warnings };
}

async function answerWith(
  shot: Screenshot,
  order: ScreenshotOrder,
  call: CallInTab,
): Promise<ToolResult<ScreenshotAnswer>> {
  const read = await pageWasRead(pageScreenshot.name, shot.page, call);
  const compared = await call.session.lastPictures?.keep(
    { tab: call.scope.tab, url: shot.page.url },
    order,
    shot.picture,
  );
  const warnings = [...shot.warnings, ...read.warnings, ...(compared?.warnings ?? [])];
  return screenshotAnswer({ ...shot, changed: compared?.changed, warnings }, order, call.delivery);
}

export async function screenshot(order: ScreenshotOrder, call: CallInTab): Promise<ToolResult<ScreenshotAnswer>> {
  const shot = await takeScreenshot(call, order, { progress: call.note, inline: call.delivery.inline });
  return answerWith(shot, order, call);
}

export type Placed = Done & Partial<Arrival & ActionAnswer>;

/** A page can send the tab on while the picture waits for it, as a sign-in does. The answer then names the later page. */
function namingPictured<Answer extends Placed>(answer: Answer, pictured: PageName, policy: CallPolicy): Answer {
  const page = policy.describe(pictured);
  const { url } = answer.navigated ?? answer;
  if (url === undefined || url === page.url) return answer;
  const outdated = policy.unseenWarnings(url);
  const warnings = answer.warnings?.filter((warning) => !outdated.includes(warning));
  return { ...answer, ...(answer.navigated ? { navigated: page } : { ...page, status: undefined }), warnings };
}

/** Adds what the extension gave for `look` to an answer. */
export async function withLook<Answer extends Placed>(
  answer: Answer,
  looked: Looked | undefined,
  call: CallInTab,
): Promise<ToolResult<Answer>> {
  if (!looked || 'failure' in looked) return withoutPicture(answer, looked?.failure.message);
  try {
    const shot = await viewportScreenshot(looked.shot, VIEWPORT_ORDER);
    const pictured = await answerWith(shot, VIEWPORT_ORDER, call);
    return withPicture(namingPictured(answer, shot.page, call.policy), pictured);
  } catch (error) {
    call.signal.throwIfAborted();
    ignoring('the answer says that there is no picture')(error);
    return withoutPicture(answer);
  }
}
