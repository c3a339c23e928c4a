// What a session has asked of page_emulate. It travels with each of the session's calls about the tab, so that the
// extension can put it back after a pause or a new host.
import { randomUUID } from 'node:crypto';
import type { Rendering } from '../../protocol/calls/emulation.ts';
import type { Emulation, OwnedEmulation } from '../../protocol/model/emulation.ts';
import { ignoring } from '../../protocol/rpc/debug-log.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import type { Client } from '../link/listener.ts';
import type { EmulationAnswer, TabCall } from '../tools/context.ts';
import type { Browser } from './browser.ts';

const ONLY_PRIVATE =
  "Firefox lets no extension change how a tab is rendered. viewport, scale and colorScheme work in a private Firefox (session_start {private: true}, or --private), and all of it in the user's Chrome.";
const NO_MOBILE =
  'Firefox cannot emulate mobile. viewport, scale and colorScheme work here, and mobile works in Chrome.';

function warningsFor({ viewport, mobile }: Emulation, page: Rendering): string[] {
  if (!viewport || Math.abs(page.viewport.width - viewport.width) <= 1) return [];
  const cause = mobile
    ? 'It overflows, or its viewport meta tag is missing or says so, and a phone scales it to fit.'
    : 'The size has not taken effect.';
  return [`The page is laid out ${page.viewport.width} px wide, not ${viewport.width}. ${cause}`];
}

export class Emulations {
  readonly #tabs: Map<number, Emulation>;
  readonly #owner = randomUUID();
  #keeping: AbortController | undefined;

  constructor(
    private readonly browser: Browser,
    private readonly client: Client,
    /** The session's calls that are under way. */
    private readonly calls: Set<AbortController>,
  ) {
    const { resume } = client.claim ?? {};
    this.#tabs = new Map(resume?.run === browser.greeting.run ? resume.emulations : []);
    client.closed.addEventListener('abort', () => this.#keeping?.abort());
  }

  /** For the client, which brings them back to a new host. */
  get all(): [number, Emulation][] {
    return [...this.#tabs];
  }

  of(tab: number): OwnedEmulation | undefined {
    return this.#owned(this.#tabs.get(tab));
  }

  /** What a tab that the session opens starts with. Call `opened` once it exists. */
  forNewTab(): OwnedEmulation | undefined {
    const { newTabs } = this.client;
    if (newTabs && this.#isFirefox) throw new TabshotError('UNSUPPORTED_IN_BROWSER', ONLY_PRIVATE);
    return this.#owned(newTabs);
  }

  opened(tab: number): void {
    if (this.client.newTabs) this.#tabs.set(tab, this.client.newTabs);
  }

  async change({ extension, scope, signal }: TabCall, change: Emulation, reset: boolean): Promise<EmulationAnswer> {
    const { tab } = scope;
    const settings: Emulation = { ...(!reset && this.#tabs.get(tab)), ...change };
    const isReset = !Object.values(settings).some(Boolean);
    if (this.#isFirefox) {
      if (settings.mobile && this.browser.isPrivate) throw new TabshotError('UNSUPPORTED_IN_BROWSER', NO_MOBILE);
      if (this.browser.isPrivate) await this.browser.keeper?.emulateInFirefox({ tab, settings }, { signal });
      else if (!isReset) throw new TabshotError('UNSUPPORTED_IN_BROWSER', ONLY_PRIVATE);
    }
    const { rendering: page } = await extension.emulate(
      { ...scope, emulation: this.#owned(isReset ? undefined : settings) },
      { signal },
    );
    if (isReset) this.#tabs.delete(tab);
    else this.#tabs.set(tab, settings);
    const shown = page && { ...page, scale: Number(page.scale.toFixed(3)) };
    return { mobile: false, ...settings, ...shown, warnings: page ? warningsFor(settings, page) : [] };
  }

  get #isFirefox(): boolean {
    return this.browser.greeting.browser.name === 'firefox';
  }

  #owned(settings: Emulation | undefined): OwnedEmulation | undefined {
    if (!settings) return undefined;
    if (!this.#keeping || this.#keeping.signal.aborted) this.#keep();
    return { owner: this.#owner, settings };
  }

  /** It counts as a call under way, so a pause ends the emulations and lets the debugger go. */
  #keep(): void {
    const keeping = new AbortController();
    const { extension } = this.browser;
    this.#keeping = keeping;
    this.calls.add(keeping);
    void extension
      .keepEmulations({ owner: this.#owner }, { signal: keeping.signal })
      .catch(ignoring('this call only ever ends by being cancelled'))
      .finally(() => this.calls.delete(keeping));
  }
}
