// Turns what the extension saw in watched tabs into records.

import { type WatchedEvent, watchedTrailCalls } from '../../../protocol/calls/watch.ts';
import { isOnSite } from '../../../protocol/model/sites.ts';
import { routes } from '../../../protocol/rpc/contract.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import type { Routes } from '../../../protocol/rpc/peer.ts';
import { readConfig } from '../../home/config.ts';
import { attachFrame } from '../../trail/store.ts';
import type { Entry, Recorder } from './recorder.ts';
import { Typing } from './typing.ts';

/** The host is not told when a recording ends, so it forgets the oldest. */
const MAX_REMEMBERED = 200;

function remembered<T>(known: Map<number, T>, id: number, make: () => T): T {
  const value = known.get(id) ?? make();
  known.delete(id);
  known.set(id, value);
  const [oldest = id] = known.keys();
  if (known.size > MAX_REMEMBERED) known.delete(oldest);
  return value;
}

function detailsOf({ eventType, coordinates, actionId, key, scripted }: WatchedEvent): Entry['details'] {
  if (eventType === 'page_read') return { actionType: eventType };
  const tool = scripted ? 'script' : undefined;
  if (eventType === 'input' || eventType === 'key') return { actionType: `${eventType}_result`, inputValue: key, tool };
  if (actionId === undefined) return { actionType: eventType, coordinates, earliestFrame: true, tool };
  return { actionType: `${eventType}_result`, coordinates, actionId, tool };
}

export function watchedTrailRoutes(newRecorder: (session: number) => Recorder): Routes {
  const recorders = new Map<number, Recorder>();
  const stretches = new Map<number, { typing: Typing; count: number }>();

  return routes(watchedTrailCalls, {
    async addWatched(event) {
      const { session: id, tab, at, page, origin = '', eventType, control } = event;
      // The extension's rules can be half a second behind the file.
      const config = await readConfig();
      if (!config.audit.enabled || isOnSite(page.url, config.blockedHosts) || isOnSite(origin, config.blockedHosts))
        return null;
      const recorder = remembered(recorders, id, () => newRecorder(id));
      const warnings: string[] = [];
      const entry = { tool: 'record', tab, at, page, eventType, control, details: detailsOf(event) };
      const stored = await recorder.add(entry, eventType === 'page_read' ? undefined : 'due', warnings);
      if (stored === undefined) throw new TabshotError('AUDIT_UNAVAILABLE', warnings.join(' '));
      return stored;
    },

    async addWatchedValues({ id, values, count }) {
      // Only its keeping of values is used: the extension times the frame.
      const start = (): Typing => new Typing(0, '', Promise.resolve(id), async () => 'TIMEOUT');
      const stretch = remembered(stretches, id, () => ({ typing: start(), count: 0 }));
      const fresh = values.slice(Math.max(0, values.length - (count - stretch.count)));
      stretch.count = count;
      for (const value of fresh) await stretch.typing.add(value);
    },

    async addWatchedFrame({ id, shot, checked }) {
      stretches.delete(id);
      if ('missing' in shot) return attachFrame(id, shot.missing);
      const { blockedHosts } = await readConfig();
      const allowed = blockedHosts.every((site) => checked.includes(site));
      await attachFrame(id, allowed ? Buffer.from(shot.png, 'base64') : 'BLOCKED_BY_USER');
    },
  });
}
