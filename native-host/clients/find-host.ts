import { ignoring } from '../../protocol/rpc/debug-log.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import { sleep } from '../../protocol/rpc/waiting.ts';
import { runDir } from '../home/paths.ts';
import type { HostStatus, Introduction } from '../link/client-calls.ts';
import { type Connection, dial } from '../link/dial.ts';
import { type Listing, readListings, sweepListings } from '../link/listing.ts';

/** An extension brings a lost host back within this. */
const COMEBACK_MS = 4000;
/** Without a trace of a host, only a browser that is reconnecting at this moment is waited for. */
const FIRST_WAIT_MS = 1000;

function matching(listings: Listing[], wanted: string | undefined): Listing[] {
  if (!wanted) return listings;
  const exact = listings.filter(({ browser }) => browser.id === wanted || browser.name === wanted);
  return exact.length || wanted !== 'chrome' ? exact : listings.filter(({ browser }) => browser.name !== 'firefox');
}

function noBrowser(wanted: string | undefined, others: Listing[]): TabshotError {
  const which = wanted ? `The browser ${JSON.stringify(wanted)} is not connected.` : 'No browser is connected.';
  const remedy = others.length
    ? `Connected: ${others.map(({ browser }) => browser.id).join(', ')}. Choose one with session_start or --browser.`
    : 'Start a browser that has the tabshot extension, or use a private one (session_start {private: true}, or --private). `tabshot doctor` finds what is wrong.';
  return new TabshotError('NO_BROWSER', `${which} ${remedy}`);
}

interface Search {
  /** A browser's id or name. Left out, the one focused last. */
  wanted?: string;
  /** Whether that browser was connected before, and so is expected back. */
  expected: boolean;
  introduction?: Introduction;
  signal?: AbortSignal;
}

/** Connects to a running host, and says whether there were several to choose from. */
export async function findHost({
  wanted,
  expected,
  introduction,
  signal,
}: Search): Promise<Connection & { among: number }> {
  const began = Date.now();
  let patience = expected ? COMEBACK_MS : FIRST_WAIT_MS;
  for (;;) {
    const listings = await readListings(runDir());
    const candidates = matching(listings, wanted);
    for (const listing of candidates) {
      const connection = await dial(listing, introduction).catch(
        ignoring('that host has ended, and another may answer'),
      );
      if (connection) return { ...connection, among: listings.length };
      patience = COMEBACK_MS;
    }
    if (Date.now() - began > patience) {
      await sweepListings(runDir());
      throw noBrowser(
        wanted,
        listings.filter((listing) => !candidates.includes(listing)),
      );
    }
    await sleep(50, signal);
  }
}

/** The state of each host that answers, the browser focused last first. */
export async function hostStatuses(): Promise<HostStatus[]> {
  // A listing whose host does not answer was left by one that was killed.
  const dialled = await Promise.allSettled((await readListings(runDir())).map((listing) => dial(listing)));
  const connections = dialled.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
  for (const connection of connections) connection.close();
  return connections.map(({ status }) => status);
}
