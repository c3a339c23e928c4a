// The timeline of a session: its events, with each after record beside its before record.
import type { Step, StepList, TrailFilter } from '../../protocol/trail-calls.ts';
import type { Connection, Params } from './connection.ts';
import { folded } from './content.ts';
import { read } from './database.ts';
import { eventsWhere } from './events.ts';
import { idRow } from './frames.ts';

const STEPS_AT_ONCE = 100;

export function filterParams({ text = '', site = '', type }: TrailFilter): Params {
  return { text: folded(text.trim()), site, type: type ?? '' };
}

/** Holds for a row of `events` or `tallies` that is of the filter's site and type. */
export const OF_SITE_AND_TYPE = "(:site = '' OR site = :site) AND (:type = '' OR type = :type)";

/** The steps that start with the events whose ids `select` gives. */
function stepsAt(db: Connection, select: string, params: Params): Step[] {
  const ids = JSON.stringify(db.rows(idRow, select, params).map(({ id }) => id));
  const listed = 'IN (SELECT value FROM json_each(:ids))';
  const afters = new Map(
    eventsWhere(db, `pairedTo ${listed}`, { ids }).map((after) => [after.eventDetails.actionId, after]),
  );
  return eventsWhere(db, `e.id ${listed} ORDER BY e.id`, { ids }).map((event) => ({
    event,
    after: afters.get(event.id),
  }));
}

export async function listSteps(
  session: number,
  filter: TrailFilter,
  offset: number,
  limit: number,
): Promise<StepList> {
  const params = { ...filterParams(filter), session, offset, limit };
  // Without text to look for, the index of steps has all that is needed.
  const matches = filter.text?.trim()
    ? `SELECT DISTINCT coalesce(pairedTo, id) AS id FROM events
        WHERE sessionId = :session AND ${OF_SITE_AND_TYPE} AND instr(words, :text)`
    : `SELECT id FROM events INDEXED BY steps WHERE sessionId = :session AND pairedTo IS NULL AND ${OF_SITE_AND_TYPE}`;
  const list = await read((db) => ({
    total: db.number(`SELECT count(*) FROM (${matches})`, params) ?? 0,
    steps: stepsAt(db, `${matches} ORDER BY 1 LIMIT :limit OFFSET :offset`, params),
  }));
  return list ?? { steps: [], total: 0 };
}

/** Every step, a batch at a time. */
export async function* sessionSteps(session: number): AsyncGenerator<Step> {
  const sql = `SELECT id FROM events WHERE sessionId = :session AND pairedTo IS NULL AND id > :after
    ORDER BY id LIMIT ${STEPS_AT_ONCE}`;
  for (let after: number | undefined = 0; after !== undefined; ) {
    const params = { session, after };
    const batch: Step[] = (await read((db) => stepsAt(db, sql, params))) ?? [];
    yield* batch;
    after = batch.at(-1)?.event.id;
  }
}
