// An action can take seconds, as it waits for its target or fills many fields. It may follow the tab to another page of
// the site that it was meant for, and never to another site: that one could well have an element that matches.
import type { Scope } from '../../../protocol/model/policy.ts';
import { askAbout, refuseSites } from '../../../protocol/model/sites.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { LastingError } from '../../../protocol/rpc/errors.ts';
import type { PageDocument } from '../../messages/page-calls.ts';
import { type FrameInfo, shownFrames } from '../tab/frames.ts';

/** A blank frame has none, and belongs to the document around it. */
function originOf({ url }: FrameInfo): string | undefined {
  const origin = URL.parse(url)?.origin;
  return origin?.startsWith('http') ? origin : undefined;
}

export class AdmittedSites {
  /** For each frame, the first origin that the action saw in it. */
  readonly #origins = new Map<number, string | undefined>();

  private constructor(private readonly tab: number) {}

  /** Call it as the action begins. It ends the call if the tab is on a site that is blocked, or that needs a yes. */
  static async of({ tab, policy }: Scope): Promise<AdmittedSites> {
    const sites = new AdmittedSites(tab);
    const [top] = (await sites.#note().catch(ignoring('the job says what has become of the tab'))) ?? [];
    refuseSites([top?.url ?? ''], policy.blockedHosts);
    askAbout(top?.url, policy);
    return sites;
  }

  async #note(): Promise<FrameInfo[]> {
    const frames = await shownFrames(this.tab);
    for (const frame of frames) this.#origins.set(frame.frameId, this.#origins.get(frame.frameId) ?? originOf(frame));
    return frames;
  }

  /** Refuses documents whose frame, or one around it, has changed its site. A call reaches that document or none, so this holds. */
  async check(documents: PageDocument[]): Promise<void> {
    const frames = new Map((await this.#note()).map((frame) => [frame.frameId, frame]));
    for (const { frameId } of documents) {
      for (let frame = frames.get(frameId); frame; frame = frames.get(frame.parentFrameId)) {
        const origin = originOf(frame);
        if (!origin || origin === this.#origins.get(frame.frameId)) continue;
        const what = frame.frameId === 0 ? 'The tab' : "The target's frame";
        throw new LastingError(
          'PAGE_CHANGED',
          `${what} went to another site during the call, and nothing was done there. Look at the page.`,
        );
      }
    }
  }
}
