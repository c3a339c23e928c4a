import { ignoring } from '../../protocol/rpc/debug-log.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import type { Routes } from '../../protocol/rpc/peer.ts';
import { sleep } from '../../protocol/rpc/waiting.ts';
import { errnoOf } from '../home/files.ts';
import { runDir } from '../home/paths.ts';
import type { HostStatus, Introduction } from '../link/client-calls.ts';
import { type Connection, dial } from '../link/dial.ts';
import { type Listing, readListings, sweepListings } from '../link/listing.ts';
import { isForbidden, sandboxError } from '../link/sandbox.ts';
import type { ListedBrowser } from '../tools/context.ts';

/** An extension brings a lost host back within this. */
const COMEBACK_MS = 4000;
/** Without a trace of a host, only a browser that is reconnecting at this moment is waited for. */
const FIRST_WAIT_MS = 1000;

/** Loaded only where a profile's name is needed, which keeps a command quick to start. */
const browserNames = () => import('./browser-names.ts');

async function matching(listings: Listing[], asked: string | undefined): Promise<Listing[]> {
  const wanted = asked?.toLowerCase();
  if (!wanted) return listings;
  const exact = listings.filter(({ browser }) => browser.id === wanted || browser.name === wanted);
  if (exact.length) return exact;
  if (wanted === 'chrome') return listings.filter(({ browser }) => browser.name !== 'firefox');
  const names = await Promise.all(listings.map((await browserNames()).longNameOf));
  return listings.filter((_, at) => names[at] === wanted);
}

/** Whether a running browser has this name or id. */
export const isConnected = async (wanted: string): Promise<boolean> =>
  (await matching(await readListings(runDir()), wanted)).length > 0;

function noBrowser(wanted: string | undefined, others: ListedBrowser[]): TabshotError {
  const which = wanted ? `The browser ${JSON.stringify(wanted)} is not connected.` : 'No browser is connected.';
  const remedy = others.length
    ? `Connected: ${others.map(({ id, name }) => (name === id ? id : `${name} (${id})`)).join(', ')}. Choose one with session_start or --browser.`
    : 'Start a browser that has the tabshot extension, or use a private one (session_start {private: true}, or --private). `tabshot doctor` finds what is wrong.';
  return new TabshotError('NO_BROWSER', `${which} ${remedy}`);
}

/** Undefined when that host has ended. One that this process may not reach is no fault of the browser's. */
export function dialIfRunning(
  listing: Listing,
  introduction?: Introduction,
  routes?: Routes,
): Promise<Connection | undefined> {
  return dial(listing, introduction, routes).catch((error) => {
    if (isForbidden(error)) throw sandboxError(`This command may not use the browser's socket (${errnoOf(error)}).`);
    return ignoring('that host has ended, and another may answer')(error);
  });
}

interface Search {
  /** A browser's id or name. Left out, the one focused last. */
  wanted?: string;
  /** Whether that browser was connected before, and so is expected back. */
  expected: boolean;
  introduction?: Introduction;
  /** The calls that the host may make in return. */
  routes?: Routes;
  signal?: AbortSignal;
}

/** Connects to a running host, and says whether there were several to choose from. */
export async function findHost({
  wanted,
  expected,
  introduction,
  routes,
  signal,
}: Search): Promise<Connection & { among: number }> {
  const began = Date.now();
  let patience = expected ? COMEBACK_MS : FIRST_WAIT_MS;
  for (;;) {
    const listings = await readListings(runDir());
    const candidates = await matching(listings, wanted);
    for (const listing of candidates) {
      const connection = await dialIfRunning(listing, introduction, routes);
      if (connection) return { ...connection, among: listings.length };
      patience = COMEBACK_MS;
    }
    if (Date.now() - began > patience) {
      await sweepListings(runDir());
      const others = listings.filter((listing) => !candidates.includes(listing));
      throw noBrowser(wanted, await (await browserNames()).namedApart(others));
    }
    await sleep(50, signal);
  }
}

/** Each host that answers, the browser focused last first. One that does not was killed, and left its listing. */
async function answeringHosts(): Promise<{ listing: Listing; status: HostStatus }[]> {
  const dialled = await Promise.all(
    (await readListings(runDir())).map(async (listing) => {
      const connection = await dialIfRunning(listing);
      connection?.close();
      return connection ? [{ listing, status: connection.status }] : [];
    }),
  );
  return dialled.flat();
}

export const hostStatuses = async (): Promise<HostStatus[]> => (await answeringHosts()).map(({ status }) => status);

export async function listBrowsers(): Promise<ListedBrowser[]> {
  return (await browserNames()).namedApart((await answeringHosts()).map(({ listing }) => listing));
}
