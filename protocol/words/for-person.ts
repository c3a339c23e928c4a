// Errors and warnings are written for agents: they name tools, and speak of "the user". These are their words for the
// person at the browser.
import type { ErrorCode, Failure } from '../rpc/errors.ts';

const FAILURES: Partial<Record<ErrorCode, string>> = {
  PERMISSION_MISSING: 'tabshot’s access to all sites is switched off.',
  TAB_NOT_FOUND: 'The tab was closed, or is in a private window, where tabshot does not work.',
  TAB_DISCARDED: 'The browser has put this tab to sleep. Reload it and try again.',
  TAB_CRASHED: 'The page has crashed. Reload it and try again.',
  PAGE_CHANGED: 'The page changed meanwhile. Try again once it has loaded.',
  PAGE_UNRESPONSIVE: 'The page does not answer. Close any dialog that it shows, or reload it.',
  DIALOG_OPEN: 'The page shows a dialog. Answer it and try again.',
  TARGET_NOT_FOUND: 'The element went away before it could be captured. Try “Visible part”.',
  SCREENSHOT_WITHHELD: 'The page did not draw itself in time. Try again.',
  TIMEOUT: 'It took too long. Try again.',
  BUSY: 'Agents are busy in this tab. Try again in a moment.',
  READ_REFUSED: 'A secret was filled in this browser, so agents are shown nothing of its pages.',
};

/** Tools, their arguments and the person in the third person. */
const FOR_AGENTS = /\b(?:page|tab|session|vault)_[a-z]+\b|\b(?:fullPage|maxLongSide|nth|the user|private session)\b/i;

/** A message without its advice to agents. The first sentence says what happened, and stays. */
export function withoutAgentAdvice(message: string): string {
  const [cause = '', ...advice] = message.replace(/ \[ref=\w+\]/g, '').split(/(?<=\.) (?=[A-Z])/);
  return [cause, ...advice.filter((sentence) => !FOR_AGENTS.test(sentence))].join(' ');
}

export const failureForPerson = ({ code, message }: Failure): string => FAILURES[code] ?? withoutAgentAdvice(message);
