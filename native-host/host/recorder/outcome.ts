import { FOR_TRAIL } from '../../../protocol/calls/capture.ts';
import { isOnSite } from '../../../protocol/model/sites.ts';
import { failureOf } from '../../../protocol/rpc/errors.ts';
import type { TabCall, TaskOutcome } from '../../tools/context.ts';
import { DEFAULT_QUALITY, MAX_SIDE } from '../../tools/picture.ts';
import type { Frame } from '../../trail/store.ts';
import { takeScreenshot } from '../image/screenshot.ts';
import type { SendingCall } from './send-action.ts';

const RECEIPT_SIDES = [1024, 512];
const MAX_RECEIPT_BYTES = 800_000;

async function takeReceipt(call: TabCall): Promise<Frame> {
  try {
    for (const maxLongSide of RECEIPT_SIDES) {
      const sizing = { basis: 'css', maxLongSide, maxSide: MAX_SIDE } as const;
      const order = { sizing, format: 'png', quality: DEFAULT_QUALITY, transparent: false, save: false } as const;
      const { picture } = await takeScreenshot(call, { ...order, adjustments: FOR_TRAIL });
      if (picture.bytes.length <= MAX_RECEIPT_BYTES) return picture.bytes;
    }
    return 'CAPTURE_UNSUPPORTED';
  } catch (error) {
    return failureOf(error).code;
  }
}

/** Stores how a session ended, with a receipt where one may be had. */
export async function recordOutcome(
  outcome: TaskOutcome,
  call: SendingCall,
): Promise<{ receipt: boolean; warnings: string[] }> {
  const { recorder } = call;
  if (!recorder) return { receipt: false, warnings: ['The audit trail is off, so nothing was recorded.'] };
  const { tab, policy } = call.scope;
  const warnings: string[] = [];
  const [receipt, seen] = await Promise.all([
    recorder.isBlackedOut ? ('blackout' as const) : takeReceipt(call),
    // The outcome is worth keeping even when its tab has closed.
    call.extension.getTab({ tab }).catch(() => undefined),
  ]);
  const page = seen && !isOnSite(seen.url, policy.blockedHosts) ? seen : { url: '', title: '' };
  const details = { actionType: 'outcome', ...outcome };
  const id = await recorder.add(
    { tool: 'session_outcome', tab, page, eventType: 'outcome', details },
    receipt,
    warnings,
  );
  return { receipt: id !== undefined && Buffer.isBuffer(receipt), warnings };
}
