import { randomInt } from 'node:crypto';
import type { Acted, Action } from '../../../protocol/calls/act.ts';
import type { FollowUp } from '../../../protocol/calls/changes.ts';
import { isCharacter } from '../../../protocol/model/keys.ts';
import { isOnSite } from '../../../protocol/model/sites.ts';
import type { FilePiece, ReadFilePiece } from '../../../protocol/model/upload.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import { storedText } from '../../redact/typed-values.ts';
import type { TabCall } from '../../tools/context.ts';
import type { Recorder } from './recorder.ts';

/** A call that sends something to a page. */
export interface SendingCall extends TabCall {
  recorder: Recorder | undefined;
  /** Told before the action can reach the page, and again if it was refused there. */
  onSent: (sent: boolean) => void;
  readFilePiece?: ReadFilePiece;
}

const underWay = new Map<number, SendingCall>();

const callEnded = (): TabshotError => new TabshotError('CANCELLED', 'The call has ended.');

/** The extension sends an action only once this has returned, so the client knows of it even if the host then dies. */
export function markSent({ call, sent }: { call: number; sent: boolean }): void {
  const sending = underWay.get(call);
  if (!sending) throw callEnded();
  sending.onSent(sent);
}

export function readFilePiece({ call, ...piece }: FilePiece & { call: number }): Promise<string> {
  return underWay.get(call)?.readFilePiece?.(piece) ?? Promise.reject(callEnded());
}

/** Records the pages that `tool` has led to. Gives the warnings for the answer. */
export async function recordArrivals(tool: string, acted: Acted, { scope, recorder }: SendingCall): Promise<string[]> {
  const arrivals = [...(acted.navigated && acted.page ? [{ ...acted.page, tab: scope.tab }] : []), ...acted.opened];
  const warnings: string[] = [];
  for (const page of arrivals.filter(({ url }) => !isOnSite(url, scope.policy.blockedHosts)))
    warnings.push(...((await recorder?.pageRead(tool, page.tab, page)) ?? []));
  return warnings;
}

function withSecretsMarked(action: Action): Action {
  if (action.kind !== 'press') return action;
  const text = action.keys.map((key) => (isCharacter(key) ? key : ' ')).join('');
  return { ...action, spellsSecret: storedText(text) !== text };
}

/** Has the extension perform an action and record it, and then records the pages that it led to. */
export async function sendAction(action: Action, { look, read }: FollowUp, sending: SendingCall): Promise<Acted> {
  const { extension, scope, signal, recorder } = sending;
  const call = randomInt(2 ** 47);
  underWay.set(call, sending);
  const acted = await extension
    .act(
      {
        ...scope,
        action: withSecretsMarked(action),
        call,
        look,
        read,
        session: recorder?.session,
      },
      { signal },
    )
    .finally(() => {
      underWay.delete(call);
      if (recorder) recorder.owesFrames = true;
    });
  const unrecorded = await recordArrivals(`page_${action.kind}`, acted, sending);
  if (acted.failure) throw new TabshotError(acted.failure.code, acted.failure.message);
  return { ...acted, warnings: [...acted.warnings, ...unrecorded] };
}
