import type { Shot } from '../../../protocol/calls/act.ts';
import type { WatchRules } from '../../../protocol/calls/watch.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import { withDeadline } from '../../../protocol/rpc/waiting.ts';
import { ignoring } from '../../messages/debug-log.ts';
import type { Seen } from '../../messages/watcher-messages.ts';
import { ActionEffects } from '../settle/action-effects.ts';
import { TabConnection, withTab } from '../tabs/tab-connection.ts';
import { getTab } from '../tabs/tabs.ts';
import { frameNow, frameOnceDrawn, missing } from './frames.ts';

/** Room for one wait for Chrome's quota, and the grab. */
const LATE_MS = 1500;
/** A frame later than this is not kept if the agent has done something else meanwhile. */
const PROMPT_MS = 500;
const MAX_WAITING = 2;

/** A frame, and the blocked sites that it is known not to show. */
export interface Taken {
  shot: Shot;
  checked: string[];
}

export class TimelyFrames {
  #waiting = 0;
  #asked = 0;

  constructor(
    private readonly tab: number,
    private readonly rules: () => WatchRules,
  ) {}

  /** The pixels as they are, with no wait for the page to draw. */
  async atOnce({ at }: Seen): Promise<Taken> {
    const turn = ++this.#asked;
    const busy: Taken = { shot: { missing: 'BUSY' }, checked: [] };
    if (this.#waiting >= MAX_WAITING) return busy;
    this.#waiting++;
    const taken = await this.#take(at, undefined, frameNow);
    this.#waiting--;
    return 'png' in taken.shot && turn !== this.#asked && Date.now() - at > PROMPT_MS ? busy : taken;
  }

  /** The page once it has drawn what it has. */
  drawn(signal?: AbortSignal): Promise<Taken> {
    return this.#take(Date.now(), signal, frameOnceDrawn);
  }

  /** The page when it rests after an action. The tab is not held meanwhile, as the next action needs its frame. */
  async settled(at: number, signal: AbortSignal): Promise<Taken> {
    const { policy } = this.rules();
    const checked = policy.blockedHosts;
    let looking: TabConnection | undefined;
    let effects: ActionEffects | undefined;
    try {
      looking = new TabConnection(await getTab(this.tab), policy, signal);
      effects = new ActionEffects(looking, await looking.link().catch(ignoring('the action sent the page away')));
      await effects.settle(at, { render: false });
      return await this.drawn(signal);
    } catch (error) {
      return { shot: missing(error), checked };
    } finally {
      effects?.stop();
      await looking?.close();
    }
  }

  async #take(
    due: number,
    signal: AbortSignal | undefined,
    shoot: (connection: TabConnection) => Promise<Shot>,
  ): Promise<Taken> {
    const scope = { tab: this.tab, policy: this.rules().policy };
    const late = (): TabshotError => new TabshotError('TIMEOUT', 'The frame would have come too late.');
    const shot = await withDeadline({ ms: due + LATE_MS - Date.now(), late, signal }, (limit) =>
      withTab(scope, limit, shoot),
    ).catch(missing);
    return { shot, checked: scope.policy.blockedHosts };
  }
}
