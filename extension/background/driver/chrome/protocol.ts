// The DevTools protocol, by its own types.
import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';
import { within } from '../../../../protocol/rpc/waiting.ts';

export type Method = keyof ProtocolMapping.Commands;
export type ParamsOf<Name extends Method> = ProtocolMapping.Commands[Name]['paramsType'][0];
export type Command = { [Name in Method]: [method: Name, params?: ParamsOf<Name>] }[Method];

export type EventName = keyof ProtocolMapping.Events;
export type EventOf<Name extends EventName> = ProtocolMapping.Events[Name][0];

/** `frame` is the session of a cross-site frame that `Target.setAutoAttach` has announced. */
export type Send = <Name extends Method>(
  method: Name,
  params?: ParamsOf<Name>,
  frame?: string,
) => Promise<ProtocolMapping.Commands[Name]['returnType']>;

export type Listen = <Name extends EventName>(
  event: Name,
  listener: (params: EventOf<Name>, frame?: string) => void,
  until: AbortSignal,
) => void;

/** A command with no answer in this time counts as lost, and holds up no other. */
export const LOST_MS = 2400;
/** A hidden tab can sit on a screenshot for ever. One that takes longer than this may be such a one. */
export const SCREENSHOT_MS = 400;

/** Announces the cross-site frames and the workers directly in a session's document. */
export const ATTACH_TO_FRAMES: ParamsOf<'Target.setAutoAttach'> = {
  autoAttach: true,
  waitForDebuggerOnStart: false,
  flatten: true,
  filter: [{ type: 'iframe' }, { type: 'worker' }],
};

/** Makes Chrome draw the tab as it is now, as only a screenshot does. Its picture is dropped unread. Says whether it came. */
export async function drawNow(send: Send, ms = SCREENSHOT_MS): Promise<boolean> {
  const drawing = send('Page.captureScreenshot', { format: 'jpeg', quality: 0, optimizeForSpeed: true });
  const came = drawing.then(() => true);
  return (await within(ms, came)) ?? false;
}

/** Sends to a debugger that is attached, with no wait, deadline or second try. */
export const sendTo =
  (tabId: number): Send =>
  (method, params, sessionId) =>
    // Chrome answers each command as the protocol's types say.
    chrome.debugger.sendCommand({ tabId, sessionId }, method, { ...params }) as Promise<never>;
