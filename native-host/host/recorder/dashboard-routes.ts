// What the host answers the dashboard.

import { trailCalls } from '../../../protocol/calls/trail.ts';
import { routes } from '../../../protocol/rpc/contract.ts';
import type { Routes } from '../../../protocol/rpc/peer.ts';
import { sleep } from '../../../protocol/rpc/waiting.ts';
import { DEFAULT_QUALITY } from '../../tools/picture.ts';
import { read, trailFile } from '../../trail/database.ts';
import { erase } from '../../trail/erase.ts';
import { readFrame } from '../../trail/events.ts';
import { exportSession } from '../../trail/export/export.ts';
import { liveSessionIds } from '../../trail/live-sessions.ts';
import { findSession, listSessions } from '../../trail/sessions.ts';
import { listSteps, stepIndex } from '../../trail/steps.ts';
import { encode, inspect } from '../image/codec.ts';

const WATCH_INTERVAL_MS = 300;
const THUMBNAIL_WIDTH = 384;

async function thumbnailOf(png: Buffer): Promise<Buffer> {
  const { width, height } = await inspect(png);
  const scale = Math.min(1, THUMBNAIL_WIDTH / width);
  const size = { width: Math.ceil(width * scale), height: Math.ceil(height * scale) };
  return (await encode(png, size, 'jpeg', DEFAULT_QUALITY)).bytes;
}

/** Differs after any change. SQLite counts those of other processes and of this one apart, and no death of a host. */
async function revision(): Promise<string | undefined> {
  const counts = read((db) =>
    [trailFile(), db.number('PRAGMA data_version'), db.number('SELECT total_changes()'), liveSessionIds(db)].join(' '),
  );
  // The dashboard reads the trail when this changes, and gets the error then.
  return counts.catch(() => 'unavailable');
}

/** Resolves once the browser has taken what was sent, so that an export does not pile up in the host. */
const portDrained = (): Promise<unknown> => new Promise((resolve) => process.stdout.write('', resolve));

export const trailRoutes: Routes = routes(trailCalls, {
  trailSessions: ({ filter, offset, limit }) => listSessions(filter, offset, limit),
  trailSession: async ({ session }) => (await findSession(session)) ?? null,
  trailSteps: ({ session, filter, offset, limit }) => listSteps(session, filter, offset, limit),
  trailStepIndex: async ({ session, filter, event }) => (await stepIndex(session, filter, event)) ?? null,
  async trailFrame({ id, thumbnail }) {
    const png = await readFrame(id);
    return png ? (thumbnail ? await thumbnailOf(png) : png).toString('base64') : null;
  },
  async trailExport({ session, format }, { note, signal }) {
    for await (const chunk of await exportSession(session, format)) {
      signal.throwIfAborted();
      note(chunk);
      await portDrained();
    }
  },
  trailDelete: async (what) => ({ deleted: await erase(what) }),
  async trailWatch(_, { note, signal }) {
    for (let last: string | undefined = 'not yet seen'; ; await sleep(WATCH_INTERVAL_MS, signal)) {
      const now = await revision();
      if (now !== last) note(null);
      last = now;
    }
  },
});
