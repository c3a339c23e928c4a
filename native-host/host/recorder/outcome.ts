import { failureOf } from '../../../protocol/rpc/errors.ts';
import { DEFAULT_QUALITY, MAX_SIDE } from '../../../protocol/rpc/limits.ts';
import type { Context } from '../../tools/tool.ts';
import type { Frame } from '../../trail/store.ts';
import { isBlocked, refuseBlockedTab } from '../blocked.ts';
import { shoot } from '../image/screenshot.ts';

const RECEIPT_SIDES = [1024, 512];
const MAX_RECEIPT_BYTES = 800_000;

async function takeReceipt({ browser, config, signal }: Context, tab: number): Promise<Frame> {
  if (browser.blackout) return 'blackout';
  try {
    const preferDebugger = browser.prefersDebugger(config);
    for (const maxLongSide of RECEIPT_SIDES) {
      const sizing = { basis: 'css', maxLongSide, maxSide: MAX_SIDE } as const;
      const order = {
        tab,
        sizing,
        format: 'png',
        quality: DEFAULT_QUALITY,
        transparent: false,
        preferDebugger,
      } as const;
      const { picture } = await shoot(browser.pixels, order, { signal });
      await refuseBlockedTab(browser, tab, config, true);
      if (picture.bytes.length <= MAX_RECEIPT_BYTES) return picture.bytes;
    }
    return 'CAPTURE_UNSUPPORTED';
  } catch (error) {
    return failureOf(error).code;
  }
}

/** Stores how a session ended, with a receipt where one may be had. */
export async function recordOutcome(
  outcome: { status: 'confirmed' | 'failed'; total?: string },
  context: Context,
): Promise<{ receipt: boolean; warnings: string[] }> {
  const { browser, session, config } = context;
  const { recorder, tab = 0 } = session;
  const warnings: string[] = [];
  if (!recorder || !config.audit.enabled)
    return { receipt: false, warnings: ['The audit trail is off, so nothing was recorded.'] };
  const [receipt, seen] = await Promise.all([
    takeReceipt(context, tab),
    browser.tabs.getTab({ tab }).catch(() => undefined),
  ]);
  const page = seen && !isBlocked(seen.url, config) ? seen : { url: '', title: '' };
  const details = { actionType: 'outcome', ...outcome };
  const id = await recorder.add(
    { tool: 'session_outcome', tab, page, eventType: 'outcome', details },
    receipt,
    warnings,
  );
  return { receipt: id !== undefined && Buffer.isBuffer(receipt), warnings };
}
