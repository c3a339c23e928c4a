import type { Via } from '../../../../protocol/calls/capture.ts';
import { ignoring } from '../../../../protocol/rpc/debug-log.ts';
import { hasCode } from '../../../../protocol/rpc/errors.ts';
import type { Display } from '../../../messages/page-calls.ts';
import type { ImageSpec, TabDriver, TabJob } from '../driver.ts';
import { type DebuggerCapture, debuggerCapture } from './debugger-capture.ts';
import { setDebuggerNeeded } from './debugger-session.ts';
import { endLingering, noteSession } from './dialogs.ts';
import { isEmulated } from './emulation.ts';
import { heldTab } from './held-tabs.ts';
import { notePicture } from './steady-size.ts';
import { captureVisible } from './visible-capture.ts';

/** Captures the tab in front directly, and changes to the debugger when the tab is out of sight or needs it. */
export class ChromeTabDriver implements TabDriver {
  via: Via;
  #debugger: Promise<DebuggerCapture> | undefined;
  readonly #stopKeeping: (() => void) | undefined;

  constructor(private readonly job: TabJob) {
    this.via = job.tab.active && !job.policy.preferDebugger && !isEmulated(job.tab.id) ? 'visible' : 'debugger';
    noteSession(job.tab.id, job.policy);
    this.#stopKeeping = heldTab(job.tab.id)?.keep();
    setDebuggerNeeded(job.tab.id, job.policy.session?.drives === true || isEmulated(job.tab.id));
  }

  async prepare({ transparent }: { transparent: boolean }): Promise<void> {
    if (transparent) return (await this.#attached()).makeTransparent();
    if (this.via === 'visible' && !heldTab(this.job.tab.id)) return;
    await this.#attached().catch((error) => {
      // The tab in front only prefers the debugger.
      if (!this.job.tab.active || !hasCode(error, 'DEBUGGER_UNAVAILABLE')) throw error;
      this.via = 'visible';
    });
  }

  async render(): Promise<void> {
    await (await this.#attached()).render();
  }

  async screenshot(spec: ImageSpec, { hidden }: Display): Promise<string | undefined> {
    notePicture(this.job.tab);
    await (hidden ? this.render() : this.prepare({ transparent: false }));
    if (this.via === 'debugger') return (await this.#attached()).screenshot(spec);
    const image = await captureVisible(this.job, spec);
    if (!image) await this.render();
    return image;
  }

  async close(): Promise<void> {
    this.#stopKeeping?.();
    setDebuggerNeeded(this.job.tab.id, false);
    await endLingering(this.job.tab.id);
    await this.#debugger?.then(({ detach }) => detach(), ignoring('the debugger was never attached'));
  }

  #attached(): Promise<DebuggerCapture> {
    this.via = 'debugger';
    setDebuggerNeeded(this.job.tab.id, true);
    if (!this.#debugger && !heldTab(this.job.tab.id)) {
      this.job
        .link()
        .then((top) => top.call('muteBlur', null))
        .catch(ignoring('the job finds out for itself that the page cannot be reached'));
    }
    this.#debugger ??= debuggerCapture(this.job.tab.id, this.job.signal);
    return this.#debugger;
  }
}
