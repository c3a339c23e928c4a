// The timeline of a session: its events, with each after record beside its before record.
import * as z from 'zod';
import type { Step, StepList, TrailFilter } from '../../protocol/calls/trail.ts';
import type { Connection, Params } from './connection.ts';
import { folded } from './content.ts';
import { read } from './database.ts';
import { eventsWhere } from './events.ts';

const STEPS_AT_ONCE = 100;

export function filterParams({ text = '', site = '', type }: TrailFilter): Params {
  return { text: folded(text.trim()), site, type: type ?? '' };
}

/** Holds for a row of `events` or `tallies` that is of the filter's site and type. */
export const OF_SITE_AND_TYPE = "(:site = '' OR site = :site) AND (:type = '' OR type = :type)";

const idsRow = z.object({ ids: z.string().transform((json) => z.array(z.int()).parse(JSON.parse(json))) });

/** As one JSON value, which crosses from SQLite far quicker than as many rows. */
function selectIds(db: Connection, select: string, params: Params): number[] {
  return db.rows(idsRow, `SELECT json_group_array(id) AS ids FROM (${select})`, params)[0]?.ids ?? [];
}

/** The steps that start with these events. */
function stepsAt(db: Connection, starts: number[]): Step[] {
  const ids = JSON.stringify(starts);
  const listed = 'IN (SELECT value FROM json_each(:ids))';
  const afters = new Map(
    eventsWhere(db, `pairedTo ${listed}`, { ids }).map((after) => [after.eventDetails.actionId, after]),
  );
  return eventsWhere(db, `e.id ${listed} ORDER BY e.id`, { ids }).map((event) => ({
    event,
    after: afters.get(event.id),
  }));
}

const OF_SESSION = `sessionId = :session AND ${OF_SITE_AND_TYPE}`;

export async function listSteps(
  session: number,
  filter: TrailFilter,
  offset: number,
  limit: number,
): Promise<StepList> {
  const params = { ...filterParams(filter), session, offset, limit };
  const list = await read((db) => {
    if (filter.text?.trim()) {
      const found = `SELECT DISTINCT coalesce(pairedTo, id) AS id FROM events WHERE ${OF_SESSION} AND instr(words, :text)`;
      const ids = selectIds(db, `${found} ORDER BY 1`, params);
      return { total: ids.length, steps: stepsAt(db, ids.slice(offset, offset + limit)) };
    }
    // Without text to look for, the tallies and an index have all that is needed.
    const starts = `SELECT id FROM events INDEXED BY steps WHERE ${OF_SESSION} AND pairedTo IS NULL ORDER BY id`;
    return {
      total: db.number(`SELECT sum(steps) FROM tallies WHERE ${OF_SESSION}`, params) ?? 0,
      steps: stepsAt(db, selectIds(db, `${starts} LIMIT :limit OFFSET :offset`, params)),
    };
  });
  return list ?? { steps: [], total: 0 };
}

/** Every step, a batch at a time. */
export async function* sessionSteps(session: number): AsyncGenerator<Step> {
  const sql = `SELECT id FROM events WHERE sessionId = :session AND pairedTo IS NULL AND id > :after
    ORDER BY id LIMIT ${STEPS_AT_ONCE}`;
  for (let after: number | undefined = 0; after !== undefined; ) {
    const params = { session, after };
    const batch: Step[] = (await read((db) => stepsAt(db, selectIds(db, sql, params)))) ?? [];
    yield* batch;
    after = batch.at(-1)?.event.id;
  }
}
