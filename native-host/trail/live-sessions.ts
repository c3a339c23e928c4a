// Which sessions are still going on. Each host lists its own in the trail, so that a dashboard knows those of every
// browser. The rows of a host that was killed count for nothing, as its process has gone.
import { uptime } from 'node:os';
import * as z from 'zod';
import type { TrailSession } from '../../protocol/model/trail.ts';
import { ignoring } from '../../protocol/rpc/debug-log.ts';
import { isRunning } from '../link/listing.ts';
import type { Connection } from './connection.ts';
import { read, schemaVersion, write } from './database.ts';
import { LIVE_SESSIONS_VERSION } from './schema.ts';

/** This host's sessions, whether or not they have a record yet. */
const here: Record<TrailSession['source'], number[]> = { agent: [], watched: [] };
const ownIds = (): number[] => [...here.agent, ...here.watched];

const liveRow = z.object({ id: z.int(), pid: z.int(), since: z.number() });
type LiveRow = z.infer<typeof liveRow>;

const listed = (db: Connection): LiveRow[] =>
  schemaVersion(db) < LIVE_SESSIONS_VERSION ? [] : db.rows(liveRow, 'SELECT * FROM liveSessions');

/** After a restart of the computer, the process id may be another program's. */
const holds = ({ pid, since }: LiveRow): boolean => since > Date.now() - uptime() * 1000 && isRunning(pid);

export function liveSessionIds(db: Connection): number[] {
  return listed(db).flatMap((row) => (holds(row) ? row.id : []));
}

/** Lists a session that has just got a record, if it is going on in this host. */
export function listIfLive(db: Connection, id: number): void {
  if (!ownIds().includes(id)) return;
  db.run(
    `INSERT INTO liveSessions VALUES (:id, :pid, :now)
      ON CONFLICT DO UPDATE SET pid = :pid, since = :now WHERE pid != :pid`,
    { id, pid: process.pid, now: Date.now() },
  );
}

/** A private browser may run in an agent's sandbox, where the processes of the other hosts cannot be seen. */
const seesOtherHosts = (): boolean => !process.env.TABSHOT_PRIVATE_DIR;

function corrections(db: Connection): { ended: LiveRow[]; resumed: number[] } {
  const [rows, own] = [listed(db), ownIds()];
  const isListed = (id: number): boolean => rows.some((row) => row.id === id && row.pid === process.pid);
  return {
    ended: rows.filter((row) => (row.pid === process.pid ? !own.includes(row.id) : seesOtherHosts() && !holds(row))),
    resumed: own.filter((id) => !isListed(id) && db.number('SELECT 1 FROM sessions WHERE id = :id', { id })),
  };
}

async function correctList(): Promise<void> {
  // A session that leaves no record must not make, upgrade or lock the trail.
  const due = await read(corrections);
  if (!due?.ended.length && !due?.resumed.length) return;
  await write((db) => {
    const { ended, resumed } = corrections(db);
    for (const { id } of ended) db.run('DELETE FROM liveSessions WHERE id = :id', { id });
    for (const id of resumed) listIfLive(db, id);
  });
}

/** Says which sessions of one kind are going on in this host from now on. */
export async function setLiveSessions(source: TrailSession['source'], ids: number[]): Promise<void> {
  if (`${ids}` === `${here[source]}`) return;
  here[source] = ids;
  await correctList().catch(ignoring('recording and the dashboard report a trail that cannot be used'));
}
