import * as z from 'zod';
import type { SessionList, SessionSummary, TrailFilter } from '../../protocol/calls/trail.ts';
import { eventTypeSchema, trailSessionSchema } from '../../protocol/model/trail.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import type { Connection } from './connection.ts';
import { folded } from './content.ts';
import { read } from './database.ts';
import { eventsWhere } from './events.ts';
import { filterParams, OF_SITE_AND_TYPE } from './steps.ts';

const flag = z.number().transform(Boolean);
const sessionRow = trailSessionSchema.extend({ private: flag, blackout: flag, startedAt: z.number() });
const tallyRow = z.object({ type: eventTypeSchema, events: z.int(), steps: z.int(), frames: z.int() });
const siteRow = z.object({ site: z.string() });
const agentRow = z.object({ agent: z.string() });

const MAX_SITES = 500;
const BUSIEST_SITES = `site != '' GROUP BY site HAVING sum(events) ORDER BY sum(events) DESC, site LIMIT ${MAX_SITES}`;

function summary(db: Connection, row: z.infer<typeof sessionRow>): SessionSummary {
  const params = { id: row.id };
  const tallies = db.rows(
    tallyRow,
    `SELECT type, sum(events) AS events, sum(steps) AS steps, sum(frames) AS frames
      FROM tallies WHERE sessionId = :id GROUP BY type HAVING sum(events)`,
    params,
  );
  const latest = (condition: string) =>
    eventsWhere(db, `sessionId = :id AND ${condition} ORDER BY e.id DESC LIMIT 1`, params)[0];
  const [last, framed] = [latest('TRUE'), latest('frameId IS NOT NULL')];
  const { status, total } = latest("type = 'outcome'")?.eventDetails ?? {};
  const startedAt = new Date(row.startedAt).toISOString();
  return {
    ...row,
    startedAt,
    lastEventAt: last?.timestamp ?? startedAt,
    sites: db
      .rows(siteRow, `SELECT site FROM tallies WHERE sessionId = :id AND ${BUSIEST_SITES}`, params)
      .map(({ site }) => site),
    title: (framed ?? last)?.title ?? '',
    events: tallies.reduce((sum, { events }) => sum + events, 0),
    frames: tallies.reduce((sum, { frames }) => sum + frames, 0),
    steps: Object.fromEntries(tallies.map(({ type, steps }) => [type, steps])),
    outcome: status && { status, total },
    thumbnail: framed?.frame ?? null,
  };
}

/** A session matches by one of its events, or by its agent's name in place of the event's text. */
const MATCHING = `FROM sessions s
  WHERE EXISTS (SELECT 1 FROM tallies WHERE sessionId = s.id AND events AND ${OF_SITE_AND_TYPE})
  AND (:text = '' OR agent IN (SELECT value FROM json_each(:agents))
    OR EXISTS (SELECT 1 FROM events WHERE sessionId = s.id AND ${OF_SITE_AND_TYPE} AND instr(words, :text)))`;

/** Newest first. `sites` are those of all sessions, to filter by. */
export async function listSessions(filter: TrailFilter, offset: number, limit: number): Promise<SessionList> {
  const list = await read((db) => {
    // SQLite folds the case of ASCII only.
    const agents = db.rows(agentRow, 'SELECT DISTINCT agent FROM sessions').map(({ agent }) => agent);
    const named = agents.filter((agent) => folded(agent).includes(folded(filter.text?.trim() ?? '')));
    const params = { ...filterParams(filter), agents: JSON.stringify(named), offset, limit };
    const page = `SELECT *, count(*) OVER () AS total ${MATCHING} ORDER BY startedAt DESC, id DESC LIMIT :limit OFFSET :offset`;
    const rows = db.rows(sessionRow.extend({ total: z.int() }), page, params);
    return {
      sessions: rows.map(({ total: _, ...row }) => summary(db, row)),
      total: rows[0]?.total ?? (offset && (db.number(`SELECT count(*) ${MATCHING}`, params) ?? 0)),
      sites: db.rows(siteRow, `SELECT site FROM tallies WHERE ${BUSIEST_SITES}`).map(({ site }) => site),
    };
  });
  return list ?? { sessions: [], total: 0, sites: [] };
}

export function findSession(id: number): Promise<SessionSummary | undefined> {
  return read(
    (db) => db.rows(sessionRow, 'SELECT * FROM sessions WHERE id = :id', { id }).map((row) => summary(db, row))[0],
  );
}

export async function requireSession(id: number): Promise<SessionSummary> {
  const session = await findSession(id);
  if (!session) throw new TabshotError('INVALID_INPUT', `The trail has no session ${id}. See \`tabshot audit list\`.`);
  return session;
}
