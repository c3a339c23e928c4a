import { randomInt } from 'node:crypto';
import type { Acted, Action } from '../../../protocol/calls/act.ts';
import { isOnSite } from '../../../protocol/model/sites.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import type { TabCall } from '../../tools/context.ts';
import type { Recorder } from './recorder.ts';

interface Sending {
  recorder: Recorder | undefined;
  blackout: boolean;
  /** Told before the action can reach the page, and again if it was refused there. */
  onSent: (sent: boolean) => void;
}

const underWay = new Map<number, Sending['onSent']>();

/** The extension sends an action only once this has returned, so the client knows of it even if the host then dies. */
export function markSent({ call, sent }: { call: number; sent: boolean }): void {
  const onSent = underWay.get(call);
  if (!onSent) throw new TabshotError('CANCELLED', 'The call has ended.');
  onSent(sent);
}

/** Has the extension perform an action and record it, and then records the pages that it led to. */
export async function sendAction(action: Action, tabCall: TabCall, sending: Sending): Promise<Acted> {
  const { extension, scope, signal } = tabCall;
  const { recorder, blackout, onSent } = sending;
  const call = randomInt(2 ** 47);
  const types = action.kind !== 'click' || recorder?.hasTyped;
  underWay.set(call, onSent);
  const acted = await extension
    .act({ ...scope, action, call, blackout, session: recorder?.session }, { signal })
    .finally(() => {
      underWay.delete(call);
      if (recorder && types) recorder.hasTyped = true;
    });
  const warnings = new Set(acted.warnings);
  const arrivals = [...(acted.navigated && acted.page ? [{ ...acted.page, tab: scope.tab }] : []), ...acted.opened];
  for (const page of arrivals.filter(({ url }) => !isOnSite(url, scope.policy.blockedHosts))) {
    for (const warning of (await recorder?.pageRead(`page_${action.kind}`, page.tab, page)) ?? [])
      warnings.add(warning);
  }
  if (!acted.targetReplaced) return { ...acted, warnings: [...warnings] };
  throw new TabshotError(
    'TARGET_NOT_ACTIONABLE',
    'The target was pressed, and the page then put something else in its place, so the click was not completed. The press may have had its effect: look before you repeat it.',
  );
}
