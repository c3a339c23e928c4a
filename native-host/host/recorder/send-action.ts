import type { Acted, Action } from '../../../protocol/calls/act.ts';
import type { TabCall } from '../../tools/context.ts';
import type { Recorder } from './recorder.ts';

interface Sending {
  recorder: Recorder | undefined;
  blackout: boolean;
  /** Told before the action can reach the page. */
  onSent: (sent: boolean) => void;
}

export function sendAction(action: Action, call: TabCall, { recorder, onSent }: Sending): Promise<Acted> {
  const { extension, scope, signal } = call;
  onSent(true);
  return recorder?.act(action, call) ?? extension.act({ ...scope, action, frames: false }, { signal });
}
