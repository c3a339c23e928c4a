import { hostCalls } from '../../../protocol/calls/host.ts';
import { caller } from '../../../protocol/rpc/contract.ts';
import { messageOf } from '../../../protocol/rpc/errors.ts';
import type { CaptureKind, LastCapture } from '../../messages/ui-calls.ts';
import type { HostLink } from '../link/host-link.ts';
import { linkTo } from '../tabs/page-connection.ts';
import { frontTab } from '../tabs/tabs.ts';

const PICK_MS = 5 * 60_000;

async function pickIn(tab: number): Promise<string | null> {
  const link = await linkTo(tab, 0, new AbortController().signal);
  return link.call('pickElement', null, { ms: PICK_MS }).finally(link.close);
}

/** Saves a picture of the tab in front, for the person at the browser. Undefined is reported if they cancel. */
export async function captureForPerson(
  host: HostLink,
  kind: CaptureKind,
  report: (state?: LastCapture) => void,
): Promise<void> {
  try {
    const tab = (await frontTab())?.id;
    if (tab === undefined) throw new Error('There is no tab to capture.');
    const ref = kind === 'element' ? await pickIn(tab) : undefined;
    if (ref === null) return report();
    report({ state: 'running', progress: 0 });
    const { savedTo, warnings } = await caller(hostCalls, host).saveCapture(
      { tab, fullPage: kind === 'full-page', target: ref ? { ref } : undefined },
      { onNote: (progress) => report({ state: 'running', progress }) },
    );
    report({ state: 'saved', savedTo, warnings });
  } catch (error) {
    report({ state: 'failed', message: messageOf(error) });
  }
}
