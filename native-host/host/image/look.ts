// `look: true`: the viewport picture that comes with the answer of a navigation or an action.
import type { LookRequest } from '../../../protocol/calls/look.ts';
import type { ActionAnswer, ToolResult } from '../../tools/context.ts';
import type { LookAnswer, ScreenshotAnswer } from '../../tools/picture.ts';
import { VIEWPORT_ORDER } from '../../tools/screenshot.ts';

/** What `look` minds of the answer that it adds to. */
export type Done = object & Partial<Pick<ActionAnswer, 'closed' | 'dialog' | 'warnings'>>;

export function lookRequest(look: boolean | undefined): LookRequest | undefined {
  return look ? { sizing: VIEWPORT_ORDER.sizing, format: 'jpeg', quality: VIEWPORT_ORDER.quality } : undefined;
}

export function withWarnings<Answer extends Done>(answer: Answer, more: string[]): Answer {
  return more.length ? { ...answer, warnings: [...new Set([...(answer.warnings ?? []), ...more])] } : answer;
}

export function withPicture<Answer extends Done>(
  done: Answer,
  { answer, picture }: ToolResult<ScreenshotAnswer>,
): ToolResult<Answer> {
  const { redaction, reason, format, width, height, region, scale, masked, inline, warnings } = answer;
  const isCopy = inline && (inline.width !== width || inline.format !== format);
  const look: LookAnswer = { redaction, reason, format, width, height, region, scale, masked };
  return { answer: withWarnings({ ...done, ...look, ...(isCopy && { inline }) }, warnings), picture };
}

/** What was done stays done, so a picture that cannot be had is a warning. */
export function withoutPicture<Answer extends Done>(done: Answer, cause?: string): ToolResult<Answer> {
  if (done.closed) return { answer: done };
  if (done.dialog) return { answer: withWarnings(done, ['There is no picture while the dialog is open.']) };
  return { answer: withWarnings(done, [`This was done, but there is no picture of it.${cause ? ` ${cause}` : ''}`]) };
}
