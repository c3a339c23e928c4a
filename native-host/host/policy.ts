// The user's rules as they bind one call. Only the gate makes one, and no other part of the host reads these settings.
import type { PageName } from '../../protocol/calls/act.ts';
import type { Policy } from '../../protocol/model/policy.ts';
import { isOnSite, refuseSites } from '../../protocol/model/sites.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import type { Config } from '../home/config.ts';
import { publicPage } from '../redact/urls.ts';
import type { Browser } from './browser.ts';
import type { Recorder } from './recorder/recorder.ts';

/** Who calls. The popup is the user at the browser itself, whom the pause and the site lists do not bind. */
export type Caller = 'mcp' | 'library' | 'cli' | 'popup';

export const pausedError = (): TabshotError =>
  new TabshotError('BLOCKED_BY_USER', "The user has paused agent access. Ask them to resume it in tabshot's popup.");

export class CallPolicy {
  /** The part that travels to the extension with each call. */
  readonly forExtension: Policy;
  /** Absent when the call is not to be recorded. */
  readonly recorder: Recorder | undefined;

  constructor(
    private readonly browser: Browser,
    session: { caller: Caller; recorder?: Recorder },
    config: Config,
  ) {
    this.forExtension = {
      blockedHosts: session.caller === 'popup' ? [] : config.blockedHosts,
      hideSensitive: session.caller !== 'popup' && session.caller !== 'cli',
      // A private browser shows no bar, so there the debugger costs nothing.
      preferDebugger: browser.isPrivate || config.foregroundCapture === 'debugger',
    };
    this.recorder = config.audit.enabled ? session.recorder : undefined;
  }

  allows(url: string): boolean {
    return !isOnSite(url, this.forExtension.blockedHosts);
  }

  admitUrl(url: string): void {
    refuseSites([url], this.forExtension.blockedHosts);
  }

  /** Refuses a tab by its own address. The extension checks its frames whenever it uses their content. */
  async admitTab(tab: number): Promise<void> {
    if (this.forExtension.blockedHosts.length) this.admitUrl((await this.browser.extension.getTab({ tab })).url);
  }

  /** A page's title and address as the caller may see them. */
  describe(page: PageName): PageName {
    return publicPage(page);
  }
}
