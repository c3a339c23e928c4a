import * as z from 'zod';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { hasCode, TabshotError } from '../../../protocol/rpc/errors.ts';
import { pageDialog } from '../../tools/page-events.ts';
import { pageNavigate, tabClose, tabOpen } from '../../tools/tabs.ts';
import type { HostClient } from '../host-client.ts';

export const tabAnswerSchema = z.object({ tab: z.int(), status: z.int().optional(), warnings: z.array(z.string()) });
type TabAnswer = z.infer<typeof tabAnswerSchema>;

const downloadSchema = z.object({
  status: z.undefined().optional(),
  download: z.object({ filename: z.string() }),
  warnings: z.array(z.string()),
});

const IN_THE_WAY = ['NAVIGATION_FAILED', 'TAB_NOT_FOUND', 'DIALOG_OPEN'] as const;

/** A page that opens more dialogs than this is taken to open them without end. */
const MAX_DIALOGS = 10;

function refuseDownload(answer: unknown): void {
  const { download, warnings = [] } = downloadSchema.safeParse(answer).data ?? {};
  if (!download) return;
  const fate = warnings.join(' ') || `The browser has saved it as ${JSON.stringify(download.filename)}.`;
  throw new TabshotError('CAPTURE_UNSUPPORTED', `The address is a download, and no page. ${fate}`);
}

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
    const { answer } = await this.client.call(tabOpen, { input, image: 'none' }, { signal });
    refuseDownload(answer);
    const opened = tabAnswerSchema.parse(answer);
    this.#id = opened.tab;
    return opened;
  }

  /** Nobody is there to answer the page's dialogs, so they are dismissed, as Chrome does for any tab behind. */
  async pastDialogs<T extends { warnings: string[] }>(read: () => Promise<T>, signal: AbortSignal): Promise<T> {
    for (let dismissed = 0; ; dismissed++) {
      try {
        const seen = await read();
        return dismissed
          ? { ...seen, warnings: ['The page opened a dialog, which was dismissed.', ...seen.warnings] }
          : seen;
      } catch (error) {
        if (!hasCode(error, 'DIALOG_OPEN') || dismissed === MAX_DIALOGS) throw error;
        await this.client.call(pageDialog, { input: { tab: this.#id, accept: false }, image: 'none' }, { signal });
      }
    }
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
      refuseDownload(answer);
      const arrival = tabAnswerSchema.parse(answer);
      return arrival.status === undefined ? undefined : arrival;
    } catch (error) {
      if (IN_THE_WAY.some((code) => hasCode(error, code))) return undefined;
      throw error;
    }
  }
}
