// Which records an action leaves, and when.

import type { Acted, Action, ActNote, Sent, Shot } from '../../../protocol/calls/act.ts';
import { isCharacter, parseKeystroke } from '../../../protocol/model/keys.ts';
import { isOnSite } from '../../../protocol/model/sites.ts';
import { failureOf } from '../../../protocol/rpc/errors.ts';
import type { TabCall } from '../../tools/context.ts';
import { attachFrame } from '../../trail/store.ts';
import type { Entry, Recorder } from './recorder.ts';
import { reporting } from './reporting.ts';

/** Completes the records of an action that was sent. */
type Finish = (outcome: Pick<Acted, 'value' | 'page'> & { after?: Shot }) => Promise<unknown>;

function begin(recorder: Recorder, tab: number, action: Action, sent: Sent, warnings: string[]): Finish {
  const { control, coordinates, page, at } = sent;
  const base = { tool: `page_${action.kind}`, tab, control, page };

  if (action.kind === 'click') {
    const eventType = action.button === 'right' ? 'rightclick' : action.count === 2 ? 'dblclick' : 'click';
    const entry: Entry = { ...base, at, eventType, details: { actionType: eventType, coordinates } };
    const before = recorder.add(entry, recorder.frameOf(sent.before), warnings);
    return async (outcome) => {
      const details = { actionType: `${eventType}_result`, coordinates, actionId: await before };
      const result: Entry = { ...base, page: outcome.page ?? page, eventType, details };
      return recorder.add(result, recorder.frameOf(outcome.after), warnings);
    };
  }

  if (action.kind === 'press' && !sent.typing) {
    const secret = control.sensitive && isCharacter(parseKeystroke(action.key)?.key ?? '');
    const details = { actionType: 'key_result', inputValue: secret ? null : action.key };
    const stored = recorder.add({ ...base, at, eventType: 'key', details }, 'due', warnings);
    return async ({ after }) => {
      const id = await stored;
      if (id !== undefined) await reporting(attachFrame(id, recorder.frameOf(after)), warnings);
    };
  }

  const typing =
    recorder.typing?.isOpen && recorder.typing.field === control.ref
      ? recorder.typing
      : recorder.startTyping({ ...base, at, eventType: 'input', details: { actionType: 'input_result' } }, warnings);
  return ({ value }) => reporting(typing.add(recorder.keepable(value)), warnings);
}

/** Performs an action, and resolves once its records are stored. */
export async function recordedAction(recorder: Recorder, action: Action, call: TabCall): Promise<Acted> {
  const { extension, scope, signal } = call;
  const { tab, policy } = scope;
  const earlier = recorder.typing;
  const frames = !recorder.isBlackedOut;
  // Only the extension can tell whether this action types on in the same field, so it takes that frame if not.
  const carried = frames && earlier?.isOpen && earlier.tab === tab && (await earlier.isStored()) ? earlier : undefined;
  if (carried) carried.hold();
  else await recorder.flush();

  const warnings: string[] = [];
  let finish: Finish | undefined;
  let typed: Promise<void> | undefined;
  const onNote = (note: ActNote): void => {
    if (note.kind === 'typed') typed = carried?.end(recorder.frameOf(note.shot));
    else finish = begin(recorder, tab, action, note, warnings);
  };
  try {
    const request = { ...scope, action, frames, typingIn: carried?.field };
    const acted = await extension.act(request, { signal, onNote }).catch(async (error) => {
      await finish?.({ after: { missing: failureOf(error).code } });
      throw error;
    });
    const page = acted.page && !isOnSite(acted.page.url, policy.blockedHosts) ? acted.page : undefined;
    await Promise.all([typed, finish?.({ ...acted, page })]);
    const arrivals = [...(acted.navigated && page ? [{ ...page, tab }] : []), ...acted.opened];
    for (const arrival of arrivals.filter(({ url }) => !isOnSite(url, policy.blockedHosts))) {
      warnings.push(...(await recorder.pageRead(`page_${action.kind}`, arrival.tab, arrival)));
    }
    return { ...acted, warnings: [...new Set([...acted.warnings, ...warnings])] };
  } finally {
    recorder.typing?.wait();
  }
}
