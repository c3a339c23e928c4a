// The elements that the user has pointed at for an agent. Each is inspected and pictured at once, since that is what the
// user saw and meant. They wait in memory until a session takes them or the user takes them back.
import type { PageName } from '../../../protocol/calls/act.ts';
import type { WaitingPick } from '../../../protocol/calls/control.ts';
import type { Extension } from '../../../protocol/calls/extension.ts';
import type { Inspection } from '../../../protocol/model/inspection.ts';
import { hostOf, isOnSite } from '../../../protocol/model/sites.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import type { Config } from '../../home/config.ts';
import { VIEWPORT_ORDER } from '../../tools/screenshot.ts';
import { pictureOfPick } from '../image/picks.ts';
import type { Raster } from '../image/raster.ts';
import { takeScreenshot } from '../image/screenshot.ts';

const MAX_PICKS = 10;

export interface Pick {
  id: number;
  tab: number;
  page: PageName;
  inspection: Inspection;
  pixels: Raster;
  note: string;
  warnings: string[];
}

export class Picks {
  #waiting: Pick[] = [];
  /** The user is still writing its note, so no agent gets it yet. */
  #draft: Pick | undefined;
  #lastId = 0;

  constructor(
    private readonly extension: Extension,
    private readonly onChange: (waiting: WaitingPick[]) => void,
  ) {}

  async draft(tab: number, ref: string, config: Config, signal: AbortSignal): Promise<number> {
    const { extension } = this;
    const { blockedHosts, allowedHosts, siteAccess } = config;
    if (this.#waiting.length >= MAX_PICKS)
      throw new TabshotError(
        'INVALID_INPUT',
        `${MAX_PICKS} elements wait already. Have an agent take them, or take some back.`,
      );
    const { url } = await extension.getTab({ tab }, { signal });
    if (isOnSite(url, blockedHosts))
      throw new TabshotError(
        'BLOCKED_BY_USER',
        'You have closed this site to agents. Remove it from the blocked sites first.',
      );
    // The picture is for an agent, so fields are covered, and so are the frames of sites that it may not see.
    const policy = {
      blockedHosts,
      allowedHosts: siteAccess === 'ask' ? [...allowedHosts, hostOf(url) ?? ''] : undefined,
      hideSensitive: true,
      preferDebugger: false,
    };
    const scope = { tab, policy };
    const shot = await takeScreenshot({ extension, scope, signal }, { ...VIEWPORT_ORDER, format: 'png' });
    const inspected = await extension.inspect({ ...scope, at: { target: { ref } } }, { signal });
    const pixels = await pictureOfPick(shot, inspected.inspection.box);
    this.#draft = { ...inspected, id: ++this.#lastId, tab, pixels, note: '' };
    return this.#draft.id;
  }

  keep(id: number, note: string): void {
    if (this.#draft?.id !== id) throw new TabshotError('PAGE_CHANGED', 'The element was not kept. Point at it again.');
    this.#set([...this.#waiting, { ...this.#draft, note }]);
    this.#draft = undefined;
  }

  get waiting(): Pick[] {
    return this.#waiting;
  }

  drop(ids: number[]): void {
    this.#set(this.#waiting.filter(({ id }) => !ids.includes(id)));
  }

  #set(waiting: Pick[]): void {
    this.#waiting = waiting;
    this.onChange(
      waiting.map(({ id, note, page, inspection: { tag, text } }) => ({
        id,
        note,
        tag,
        text,
        host: hostOf(page.url) ?? '',
      })),
    );
  }
}
