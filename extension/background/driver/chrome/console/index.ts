// Chrome keeps a page's last thousand messages whether or not anyone listens, and replays them to a debugger that
// enables `Runtime` and `Log`. So nothing runs in the page beforehand, and nothing stays enabled afterwards.

import type { Protocol } from 'devtools-protocol';
import { CONSOLE_LEVELS } from '../../../../../protocol/model/console.ts';
import { ignoring } from '../../../../../protocol/rpc/debug-log.ts';
import { within } from '../../../../../protocol/rpc/waiting.ts';
import { SIDE_ANSWER_MS } from '../../../../messages/page-calls.ts';
import { type LoggedEntry, MAX_LOGGED_CHARS } from '../../../../messages/page-events/console-log.ts';
import type { ConsoleQuery, PageConsole } from '../../../tab/driver.ts';
import type { Listen } from '../protocol.ts';
import { ATTACH_TO_FRAMES, type Send } from '../protocol.ts';
import { fromCall, fromException, fromLog, type HeardEntry } from './events.ts';
import { briefly, inFull } from './remote-values.ts';

const CHROME_KEEPS = 1000;
/** Each logged object takes a question to the page, so only the newest entries get theirs. */
const DESCRIBED_ENTRIES = 300;

/** The debugger on a tab. Each cross-site frame has a session of its own, and the top document's has no name. */
export interface ConsoleDebugger {
  send: Send;
  on: Listen;
  /** The sessions of the frames that have been announced. */
  frames: () => string[];
}

type Frame = Protocol.Page.Frame;

/** What one session has replayed. */
interface Replay {
  send: Send;
  frames: Frame[];
  /** The frame of each of the page's own contexts. Those of extensions are not among them. */
  contexts: Map<number, string>;
  entries: HeardEntry[];
}

const framesIn = ({ frame, childFrames = [] }: Protocol.Page.FrameTree): Frame[] => [
  frame,
  ...childFrames.flatMap(framesIn),
];

async function replayAll(
  { send, on, frames }: ConsoleDebugger,
  replays: Map<string | undefined, Replay>,
  until: AbortSignal,
): Promise<void> {
  const keep = (entry: HeardEntry | undefined, session?: string): void =>
    void (entry && replays.get(session)?.entries.push(entry));
  on('Runtime.consoleAPICalled', (call, session) => keep(fromCall(call), session), until);
  on('Runtime.exceptionThrown', (thrown, session) => keep(fromException(thrown), session), until);
  on('Log.entryAdded', (logged, session) => keep(fromLog(logged), session), until);
  on(
    'Runtime.executionContextCreated',
    ({ context: { id, auxData } }, session) =>
      auxData?.isDefault && replays.get(session)?.contexts.set(id, auxData.frameId),
    until,
  );
  async function replay(session?: string): Promise<void> {
    const sendHere: Send = (method, params) => send(method, params, session);
    const heard: Replay = { send: sendHere, frames: [], contexts: new Map(), entries: [] };
    replays.set(session, heard);
    const [{ frameTree }] = await Promise.all([
      sendHere('Page.getFrameTree'),
      sendHere('Target.setAutoAttach', ATTACH_TO_FRAMES),
      sendHere('Runtime.enable'),
      sendHere('Log.enable'),
    ]);
    heard.frames = framesIn(frameTree);
    const inner = frames().filter((one) => !replays.has(one));
    await Promise.all(inner.map((one) => within(SIDE_ANSWER_MS, replay(one).catch(ignoring('the frame has gone')))));
  }
  await replay();
}

/** The entries that come from frames which the caller may read. */
function readable({ frames, contexts, entries }: Replay, allFrames: Frame[], { mayRead }: ConsoleQuery): HeardEntry[] {
  const isOpen = (id: string | undefined): boolean => {
    const frame = allFrames.find((one) => one.id === id);
    return frame !== undefined && mayRead(frame.url) && (frame.parentId === undefined || isOpen(frame.parentId));
  };
  if (!isOpen(frames[0]?.id)) return [];
  const allAreOpen = frames.every(({ id }) => isOpen(id));
  // The browser's own messages name no frame, so beside a closed one they count only if their address is an open one.
  return entries.filter(({ context, url }) =>
    context === undefined ? allAreOpen || (url !== undefined && mayRead(url)) : isOpen(contexts.get(context)),
  );
}

export async function replayConsole(tab: ConsoleDebugger, query: ConsoleQuery): Promise<PageConsole> {
  const replays = new Map<string | undefined, Replay>();
  const listening = new AbortController();
  try {
    await replayAll(tab, replays, listening.signal);
    const allFrames = [...replays.values()].flatMap(({ frames }) => frames);
    const heard = [...replays.values()]
      .flatMap((replay) => readable(replay, allFrames, query).map((entry) => ({ ...entry, send: replay.send })))
      .filter(
        ({ level, at }) => at > query.after && CONSOLE_LEVELS.indexOf(level) <= CONSOLE_LEVELS.indexOf(query.level),
      )
      .sort((a, b) => a.at - b.at);
    const entries = heard.map(async ({ values, textOf, send, context, ...entry }, index): Promise<LoggedEntry> => {
      const isNew = index >= heard.length - DESCRIBED_ENTRIES;
      const texts = await Promise.all(values.map((value) => (isNew ? inFull(value, send) : briefly(value))));
      return { ...entry, text: textOf(texts).slice(0, MAX_LOGGED_CHARS) };
    });
    const truncated = [...replays.values()].some((replay) => replay.entries.length >= CHROME_KEEPS);
    return { entries: await Promise.all(entries), truncated, warnings: [] };
  } finally {
    listening.abort();
    // Only a domain that was off replays when it is enabled.
    for (const { send } of replays.values()) {
      for (const domain of ['Runtime', 'Log'] as const)
        send(`${domain}.disable`).catch(ignoring('the debugger has left'));
    }
  }
}
