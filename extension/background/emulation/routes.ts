import { emulationCalls, type Rendering } from '../../../protocol/calls/emulation.ts';
import type { Emulation, OwnedEmulation } from '../../../protocol/model/emulation.ts';
import { routes } from '../../../protocol/rpc/contract.ts';
import type { Routes } from '../../../protocol/rpc/peer.ts';
import { lookAfter } from '../capture/look.ts';
import { type Job, runJob } from '../job/job.ts';
import { openTabs } from '../tab/tabs.ts';

const EMULATION_SHOWS_MS = 2000;

function matches(page: Rendering, { viewport, scale, mobile, colorScheme }: Emulation): boolean {
  // A phone lays a page out as wide as the page asks. A zoomed tab can be a pixel off.
  const sized =
    !viewport ||
    mobile ||
    Math.max(Math.abs(page.viewport.width - viewport.width), Math.abs(page.viewport.height - viewport.height)) <= 1;
  return (
    sized &&
    Math.abs(page.scale - (scale ?? page.scale)) < 0.01 &&
    (colorScheme ?? page.colorScheme) === page.colorScheme
  );
}

/** How the page is rendered once it has heard of the change. A hidden page hears of it only when it is drawn. */
async function renderingAfter(job: Job, settings: Emulation): Promise<Rendering> {
  const top = await job.document();
  const read = (): Promise<Rendering> => top.call('rendering', null);
  await job.tab.until(async () => matches(await read(), settings), EMULATION_SHOWS_MS, job.pageSignal);
  return read();
}

async function emulate(job: Job, wanted: OwnedEmulation | undefined): Promise<Rendering | null> {
  const apply = async (): Promise<void> => job.tab.driver.emulate?.(wanted);
  await job.driver.makeUsable();
  if (!/^https?:/.test(job.browserTab.url ?? '')) return apply().then(() => null);
  try {
    return await job.inPage(async () => {
      // The tab must be able to draw at its new size when an emulation ends (driver/chrome/debugger.ts).
      await job.renderIfHidden();
      await apply();
      return renderingAfter(job, wanted?.settings ?? {});
    });
  } catch (error) {
    // A page that is stuck still gets its own size back.
    if (!wanted) await apply();
    throw error;
  }
}

export const emulationRoutes: Routes = routes(emulationCalls, {
  emulate: ({ look, ...scope }, { signal }) =>
    runJob(scope, signal, async (job) => ({
      rendering: await emulate(job, scope.emulation),
      look: look && (await lookAfter(job, look)),
    })),

  async keepEmulations({ owner }, { signal }) {
    await new Promise((cancelled) => signal.addEventListener('abort', cancelled));
    await Promise.all(openTabs().map(({ driver }) => driver.emulatedBy === owner && driver.emulate?.(undefined)));
  },
});
