import type { PageActivity } from '../../messages/settle-calls.ts';
import type { TabConnection } from '../tabs/tab-connection.ts';
import { PICTURE } from './limits.ts';
import { requestsOf } from './request-events.ts';
import { Settler, type Sources } from './settle.ts';

/** The settler for every stop of one capture in tiles. */
export function tileSettler<Report extends PageActivity>(
  { tab, driver, signal }: TabConnection,
  sources: Pick<Sources<Report>, 'page' | 'hidden' | 'warnings'>,
): Settler<Report> {
  const requests = requestsOf(tab.id).during(PICTURE);
  return new Settler({ ...sources, requests, render: () => driver.render(), signal }, PICTURE);
}
