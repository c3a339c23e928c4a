import * as z from 'zod';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { hasCode } from '../../../protocol/rpc/errors.ts';
import { pageNavigate, tabClose, tabOpen } from '../../tools/tabs.ts';
import type { HostClient } from '../host-client.ts';

export const tabAnswerSchema = z.object({ tab: z.int(), status: z.int().optional(), warnings: z.array(z.string()) });
type TabAnswer = z.infer<typeof tabAnswerSchema>;

/** A tab of the command's own. It can show one page after another, which takes half the work of a new tab for each. */
export class CaptureTab {
  #id: number | undefined;

  constructor(
    private readonly client: HostClient,
    private readonly background: boolean,
  ) {}

  async load(url: string, signal: AbortSignal): Promise<TabAnswer> {
    const navigated = await this.#navigate(url, signal);
    if (navigated) return navigated;
    await this.close();
    const input = { url, background: this.background };
    const opened = tabAnswerSchema.parse(
      (await this.client.call(tabOpen, { input, image: 'none' }, { signal })).answer,
    );
    this.#id = opened.tab;
    return opened;
  }

  async close(): Promise<void> {
    const tab = this.#id;
    this.#id = undefined;
    if (tab === undefined) return;
    await this.client
      .call(tabClose, { input: { tab }, image: 'none' })
      .catch(ignoring("the user may have closed the tab, and the picture or the capture's own error matters more"));
  }

  /** Gives undefined when the page needs a new tab, since the one before it might show through or be in the way. */
  async #navigate(url: string, signal: AbortSignal): Promise<TabAnswer | undefined> {
    // A browser only scrolls when the address differs in its fragment alone.
    if (this.#id === undefined || url.includes('#')) return undefined;
    try {
      const { answer } = await this.client.call(
        pageNavigate,
        { input: { tab: this.#id, url }, image: 'none' },
        { signal },
      );
      const arrival = tabAnswerSchema.parse(answer);
      return arrival.status === undefined ? undefined : arrival;
    } catch (error) {
      if (hasCode(error, 'NAVIGATION_FAILED') || hasCode(error, 'TAB_NOT_FOUND')) return undefined;
      throw error;
    }
  }
}
