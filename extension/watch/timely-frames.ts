// The frames of a watched tab. Its driver does not wait for them, so one that comes late is given up.
import type { Scope, Shot } from '../../protocol/act-calls.ts';
import { TabshotError } from '../../protocol/errors.ts';
import { withDeadline } from '../../protocol/waiting.ts';
import type { WatchRules } from '../../protocol/watch-calls.ts';
import { Aftermath } from '../act/aftermath.ts';
import { rendered } from '../act/aim.ts';
import { missing, withFramer } from '../act/framer.ts';
import { refuseBlockedTab } from '../act/patience.ts';
import { pageChanged } from '../frames/page-link.ts';
import { Visit, visit } from '../frames/visit.ts';
import { Camera } from '../grab/camera.ts';
import { getTab } from '../tabs/tabs.ts';
import type { Seen } from './sighting.ts';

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
    let looking: Visit | undefined;
    let aftermath: Aftermath | undefined;
    try {
      looking = new Visit(await getTab(this.tab), signal);
      aftermath = new Aftermath(looking);
      // The action may have sent the page away already. Then the aftermath finds the next one.
      const acted = await looking.link().catch(() => undefined);
      const gone = { frameId: 0, closed: AbortSignal.abort(), call: () => Promise.reject(pageChanged()), close() {} };
      const framer = { wake: async () => {}, shoot: async () => (await this.drawn(signal)).shot };
      return { shot: (await aftermath.settle(at, acted ?? gone, framer)) ?? missing(pageChanged()), checked };
    } catch (error) {
      return { shot: missing(error), checked };
    } finally {
      aftermath?.stop();
      looking?.close();
    }
  }

  async #take(
    due: number,
    signal: AbortSignal | undefined,
    shoot: (visit: Visit, scope: Scope) => Promise<Shot>,
  ): Promise<Taken> {
    const scope = { tab: this.tab, blockedHosts: this.rules().blockedHosts };
    const late = (): TabshotError => new TabshotError('TIMEOUT', 'The frame would have come too late.');
    const shot = await withDeadline({ ms: due + LATE_MS - Date.now(), late, signal }, (limit) =>
      visit(this.tab, limit, (current) => shoot(current, scope)),
    ).catch(missing);
    return { shot, checked: scope.blockedHosts };
  }
}
