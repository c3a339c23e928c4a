import type { Acted } from '../../../protocol/calls/act.ts';
import type { TrailFrame } from '../../../protocol/calls/recording.ts';
import { DUE_MS } from './after-frame.ts';
import type { TakeFrame } from './field-typing.ts';
import type { Recording } from './recording.ts';
import { TabRecorder } from './tab-recorder.ts';

/** The recorder of one of tabshot's own sessions in one tab. It outlives a call, as frames fall due between calls. */
export class SessionRecorder {
  readonly #recorder: TabRecorder;
  #frameBetweenCalls: TakeFrame = async () => ({ missing: 'CANCELLED' });
  #isActing = false;
  /** Typing gets its frame late, or from the next action. A picture that is taken while the agent thinks can be that frame. */
  #pictureAhead: ReturnType<typeof setTimeout> | undefined;
  /** How many failed writes an answer has told of. */
  #toldOf = 0;

  constructor(
    tab: number,
    readonly recording: Recording,
  ) {
    this.#recorder = new TabRecorder(tab, recording, () => this.#frameBetweenCalls());
  }

  /** A trail that fails is a warning in the action's answer. */
  async during(frameBetweenCalls: TakeFrame, act: (recorder: TabRecorder) => Promise<Acted>): Promise<Acted> {
    const { recording } = this;
    this.#frameBetweenCalls = frameBetweenCalls;
    this.#isActing = true;
    clearTimeout(this.#pictureAhead);
    this.#recorder.holdOwedFrames();
    try {
      const acted = await act(this.#recorder);
      if (this.#recorder.typing?.openRecord && !acted.look) this.#pictureAhead = setTimeout(frameBetweenCalls, DUE_MS);
      await recording.written();
      if (recording.leftOut === this.#toldOf) return acted;
      this.#toldOf = recording.leftOut;
      const warning = `This was done, but the audit trail did not get it. ${recording.fault ?? ''}`;
      return { ...acted, warnings: [...acted.warnings, warning.trim()] };
    } finally {
      this.#isActing = false;
      this.#recorder.waitForOwedFrames();
    }
  }

  /** Takes the frames that are still owed, or gives them `instead`, and ends the typing. */
  async complete(instead?: TrailFrame): Promise<void> {
    if (this.#isActing) return;
    clearTimeout(this.#pictureAhead);
    void this.#recorder.takeOwedFrames(async () => instead ?? this.#frameBetweenCalls());
    await this.recording.stored();
  }
}
