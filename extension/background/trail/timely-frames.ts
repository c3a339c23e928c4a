// The frames of a watched tab. Its driver does not wait for them, so one that comes late is given up.
import type { Scope, Shot } from '../../../protocol/calls/act.ts';
import type { WatchRules } from '../../../protocol/calls/watch.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import { withDeadline } from '../../../protocol/rpc/waiting.ts';
import type { Seen } from '../../messages/watcher-messages.ts';
import { rendered } from '../act/locate.ts';
import { Camera } from '../driver/index.ts';
import { ActionEffects } from '../settle/action-effects.ts';
import { refuseBlockedTab } from '../settle/retry.ts';
import { pageChanged } from '../tabs/page-connection.ts';
import { TabConnection, withTab } from '../tabs/tab-connection.ts';
import { getTab } from '../tabs/tabs.ts';
import { missing, withFramer } from './frames.ts';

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

  /** The pixels as they are, without a word to the page, which may be busy with the event or leaving. */
  async atOnce({ at, hidden, dpr }: Seen): Promise<Taken> {
    const turn = ++this.#asked;
    const busy: Taken = { shot: { missing: 'BUSY' }, checked: [] };
    if (this.#waiting >= MAX_WAITING) return busy;
    this.#waiting++;
    const taken = await this.#take(at, undefined, (current, scope) =>
      Camera.use(current, { ...this.rules(), transparent: false }, async (camera) => {
        const spec = { format: 'png', quality: 100, density: 1, dpr } as const;
        await Promise.all([refuseBlockedTab(scope), hidden && camera.wake()]);
        const png = (await camera.grab(spec)) ?? (await camera.grab(spec));
        await refuseBlockedTab(scope);
        if (!png) throw pageChanged();
        return { png };
      }),
    );
    this.#waiting--;
    return 'png' in taken.shot && turn !== this.#asked && Date.now() - at > PROMPT_MS ? busy : taken;
  }

  /** The page once it has drawn what it has. */
  drawn(signal?: AbortSignal): Promise<Taken> {
    return this.#take(Date.now(), signal, async (current, scope) => {
      const top = await current.link();
      return withFramer(current, scope, this.rules(), async (framer) => {
        await framer.wake(top);
        await rendered(top);
        return framer.shoot(top);
      });
    });
  }

  /** The page when it rests after an action. The tab is not held meanwhile, as the next action needs its frame. */
  async settled(at: number, signal: AbortSignal): Promise<Taken> {
    const { blockedHosts: checked } = this.rules();
    let looking: TabConnection | undefined;
    let effects: ActionEffects | undefined;
    try {
      looking = new TabConnection(await getTab(this.tab), signal);
      effects = new ActionEffects(looking);
      // The action may have sent the page away already. Then the effects finds the next one.
      const acted = await looking.link().catch(() => undefined);
      const gone = { frameId: 0, closed: AbortSignal.abort(), call: () => Promise.reject(pageChanged()), close() {} };
      const framer = { wake: async () => {}, shoot: async () => (await this.drawn(signal)).shot };
      return { shot: (await effects.settle(at, acted ?? gone, framer)) ?? missing(pageChanged()), checked };
    } catch (error) {
      return { shot: missing(error), checked };
    } finally {
      effects?.stop();
      looking?.close();
    }
  }

  async #take(
    due: number,
    signal: AbortSignal | undefined,
    shoot: (connection: TabConnection, scope: Scope) => Promise<Shot>,
  ): Promise<Taken> {
    const scope = { tab: this.tab, blockedHosts: this.rules().blockedHosts };
    const late = (): TabshotError => new TabshotError('TIMEOUT', 'The frame would have come too late.');
    const shot = await withDeadline({ ms: due + LATE_MS - Date.now(), late, signal }, (limit) =>
      withTab(this.tab, limit, (current) => shoot(current, scope)),
    ).catch(missing);
    return { shot, checked: scope.blockedHosts };
  }
}
