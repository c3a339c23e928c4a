import type { PageActivity } from '../../messages/settle-calls.ts';
import type { Job } from '../job/job.ts';
import { PICTURE } from './limits.ts';
import { Settler, type Sources } from './settle.ts';

/** The settler for every stop of one capture in tiles. */
export function tileSettler<Report extends PageActivity>(
  { tab, driver, signal }: Job,
  sources: Pick<Sources<Report>, 'page' | 'hidden' | 'warnings'>,
): Settler<Report> {
  const requests = tab.requests.during(PICTURE);
  return new Settler({ ...sources, requests, render: () => driver.render(), signal }, PICTURE);
}
