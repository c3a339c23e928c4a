import { TabshotError } from '../../../protocol/rpc/errors.ts';
import { scrubLogWith } from '../../home/log.ts';
import type { TabContext } from '../../tools/tool.ts';
import { Blackout } from './blackout.ts';

export function refuseOwnBrowser({ browser }: TabContext): void {
  if (browser.isPrivate) return;
  throw new TabshotError(
    'PRIVATE_SESSION_REQUIRED',
    'This works only in a private browser, which is erased afterwards. Use session_start {private: true}.',
  );
}

/** Starts the blackout, unless it is on. */
export async function startBlackout({ browser, session, tab }: TabContext): Promise<Blackout> {
  if (browser.blackout) return browser.blackout;
  const blackout = new Blackout(await browser.secrets.viewportOf({ tab }));
  browser.blackout = blackout;
  scrubLogWith((line) => blackout.scrubber.scrub(line));
  await session.recorder?.blackOut();
  return blackout;
}
