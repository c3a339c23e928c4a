import type { Extension } from '../../protocol/calls/extension.ts';
import type { BrowserState, Greeting } from '../../protocol/calls/host.ts';
import type { Keeper } from '../link/client-calls.ts';
import { Secrets } from './blackout/secrets.ts';
import { Picks } from './causes/picks.ts';
import { UserControl } from './control.ts';
import { DebugLog } from './debug-log.ts';
import { SignIns } from './sign-in/sign-ins.ts';
import { TabQueues } from './tab-queues.ts';

/** The browser that started this host. */
export class Browser {
  /** It is the browser's and not a session's, so that a blackout holds for the popup too. */
  readonly secrets: Secrets;
  readonly debugLog: DebugLog;
  readonly queues = new TabQueues();
  readonly control: UserControl;
  readonly picks: Picks;
  state: BrowserState;
  /** The process that runs a private browser. It connects before any client can. */
  keeper: Keeper | undefined;

  constructor(
    readonly extension: Extension,
    readonly greeting: Greeting,
    readonly isPrivate: boolean,
  ) {
    this.secrets = new Secrets({
      isPrivate,
      isHeaded: process.env.TABSHOT_PRIVATE_HEADED === '1',
      signIns: new SignIns(this),
    });
    this.debugLog = new DebugLog(extension, () => this.secrets.blackout !== undefined);
    this.control = new UserControl(extension);
    this.picks = new Picks(extension, (waiting) => this.control.showPicks(waiting));
    this.state = greeting.state;
  }
}
