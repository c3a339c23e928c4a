// Several addresses in one browser. A failure is reported and the rest go on. Results come in the order of the list.
import { Semaphore } from 'async-mutex';
import { failureOf, hasCode, TabshotError } from '../../../protocol/rpc/errors.ts';
import type { HostClient } from '../host-client.ts';
import { nameOf, urlOf } from './address.ts';
import type { ListedAddress } from './address-list.ts';
import { type Flags, startOptions } from './capture-options.ts';
import { capturePage, report } from './capture-page.ts';
import { CaptureTab } from './capture-tab.ts';
import { printJson, tell, withProgressBar } from './terminal.ts';
import { withClient } from './with-client.ts';

/** A page spends most of its time waiting, so a few at once keep the machine busy. */
const TABS_AT_ONCE = 3;

type Page = ListedAddress & { url: string };

function reportFailure(error: unknown, { text, place }: ListedAddress, { json }: Flags): void {
  const failure = failureOf(error);
  if (json) printJson({ address: text, error: failure });
  tell(`tabshot: ${text}${place ? ` (${place})` : ''}: ${failure.code}: ${failure.message}`);
  process.exitCode = 1;
}

async function usablePages(addresses: ListedAddress[], flags: Flags): Promise<Page[]> {
  const pages: Page[] = [];
  for (const address of addresses) {
    try {
      if (address.fault) throw new TabshotError('INVALID_INPUT', address.fault);
      pages.push({ ...address, url: await urlOf(address.text) });
    } catch (error) {
      reportFailure(error, address, flags);
    }
  }
  return pages;
}

async function captureInTabs(
  client: HostClient,
  tabs: CaptureTab[],
  pages: Page[],
  flags: Flags,
  signal: AbortSignal,
): Promise<void> {
  const turns = new Semaphore(tabs.length);
  const idle = [...tabs];
  const fractions = pages.map(() => 0);
  let showProgress = (): void => {};
  /** Set when the user has interrupted, or the browser has gone for good. */
  let reasonToStop: unknown;
  let timesWithoutBrowser = 0;

  async function capture({ url }: Page, index: number): ReturnType<typeof capturePage> {
    const tab = idle.pop();
    if (!tab || reasonToStop) throw reasonToStop;
    const progress = (fraction: number): void => {
      fractions[index] = fraction;
      showProgress();
    };
    try {
      const captured = await capturePage({ client, flags, name: nameOf(url), signal, progress }, tab, url);
      timesWithoutBrowser = 0;
      return captured;
    } catch (error) {
      if (signal.aborted || (hasCode(error, 'NO_BROWSER') && ++timesWithoutBrowser > 1)) reasonToStop ??= error;
      throw error;
    } finally {
      idle.push(tab);
    }
  }

  const outcomes = pages.map((page, index) => ({
    page,
    outcome: turns
      .runExclusive(() => capture(page, index))
      .then(
        (captured) => ({ captured }),
        (error: unknown) => ({ error }),
      ),
  }));
  let left = 0;
  for (const [index, { page, outcome }] of outcomes.entries()) {
    const result = await withProgressBar(
      `Capturing ${index + 1}/${pages.length}`,
      (progress) => {
        showProgress = () => progress((index + (fractions[index] ?? 0)) / pages.length);
        showProgress();
        return outcome.finally(() => (showProgress = () => {}));
      },
      { atOnce: true },
    );
    if ('captured' in result) report(result.captured, flags, page.text);
    else if (result.error === reasonToStop) left++;
    else reportFailure(result.error, page, flags);
  }
  if (!left) return;
  const { code, message } = failureOf(reasonToStop);
  throw new TabshotError(code, `${message} ${left} more of the ${pages.length} addresses got no picture.`);
}

export async function captureMany(addresses: ListedAddress[], flags: Flags): Promise<void> {
  const pages = await usablePages(addresses, flags);
  if (!pages.length) return;
  await withClient(startOptions(flags, true), async (client, signal, browser) => {
    // Firefox renders a tab behind less faithfully, so in a private one each page gets the front.
    const inFront = flags.private === true && browser.startsWith('firefox');
    const count = flags.private && !inFront ? TABS_AT_ONCE : 1;
    const tabs = Array.from({ length: count }, () => new CaptureTab(client, !inFront));
    try {
      await captureInTabs(client, tabs, pages, flags, signal);
    } finally {
      if (!flags.private) for (const tab of tabs) await tab.close();
    }
  });
}
