import type { TrailFrame } from '../../../protocol/calls/recording.ts';
import type { PageChange, Seen } from '../../messages/watcher-messages.ts';
import type { TakeFrame } from '../trail/field-typing.ts';

/** A page that keeps changing by itself is pictured again only this often between two actions. */
const MAX_RETAKES = 5;

/**
 * Another agent's click does not wait for a frame, so the latest frame of the tab is kept in memory. It is the next
 * click's before frame if the page has not changed since, and it is taken again when the page rests after a change.
 */
export class BeforeFrames {
  #kept: { startedAt: number; doneAt: number; frame: Extract<TrailFrame, { png: string }> } | undefined;
  #restedSince = 0;
  #topChangedAt = 0;
  #retakes = 0;
  #underWay = 0;

  /** `mayRetake` is false while another frame is about to be taken anyway. */
  constructor(
    private readonly takeFrame: TakeFrame,
    private readonly mayRetake: () => boolean,
  ) {}

  /** Takes a frame of the page as it has been drawn, and keeps it. */
  async take(takeFrame: TakeFrame = this.takeFrame): Promise<TrailFrame> {
    const startedAt = Date.now();
    this.#underWay++;
    const frame = await takeFrame();
    this.#underWay--;
    if ('png' in frame) this.#kept = { startedAt, doneAt: Date.now(), frame };
    if (this.#restedSince > startedAt) this.retakeIfStale();
    return frame;
  }

  noteChange({ at, resting }: PageChange, frameId: number): void {
    if (frameId === 0) this.#topChangedAt = at;
    if (!resting) return;
    this.#restedSince = Math.max(this.#restedSince, at);
    this.retakeIfStale();
  }

  /** An action or a new page allows more retakes. */
  renew(): void {
    this.#retakes = 0;
  }

  retakeIfStale(): void {
    const isStale = this.#restedSince > (this.#kept?.startedAt ?? 0);
    if (!isStale || this.#underWay > 0 || this.#retakes >= MAX_RETAKES || !this.mayRetake()) return;
    this.#retakes++;
    void this.take();
  }

  /** The kept frame, if it shows the page as this event found it. */
  before({ at, changedAt }: Seen, frameId: number): TrailFrame | undefined {
    const kept = this.#kept;
    const lastChange = frameId === 0 ? changedAt : Math.max(changedAt, this.#topChangedAt);
    const holds = kept && lastChange <= kept.startedAt && kept.doneAt <= at;
    return holds ? { ...kept.frame, takenAt: kept.doneAt } : undefined;
  }
}
