// Chrome's debugger as far as its owner can tell: whether it is attached, and the settings that commands have made.
import { sleep } from '../../protocol/rpc/waiting.ts';

const SETTINGS = {
  'Emulation.setDeviceMetricsOverride': (metrics) => ({ metrics }),
  'Emulation.clearDeviceMetricsOverride': () => ({ metrics: undefined }),
  'Emulation.setTouchEmulationEnabled': ({ enabled }) => ({ touch: enabled }),
  'Emulation.setDefaultBackgroundColorOverride': ({ color }) => ({ transparent: color !== undefined }),
  'Emulation.setFocusEmulationEnabled': ({ enabled }) => ({ rendering: enabled }),
  'Emulation.setEmulatedMedia': ({ features }) => ({ colorScheme: features[0].value || undefined }),
  'Page.startScreencast': (screencast) => ({ screencast }),
  'Page.stopScreencast': () => ({ screencast: undefined }),
  'Page.setInterceptFileChooserDialog': ({ enabled }) => ({ stopsChoosers: enabled }),
  'Network.enable': () => ({ network: true }),
  'Network.disable': () => ({ network: false }),
};

export class SimulatedDebugger {
  /** Undefined while it is not attached. */
  settings;
  /** Each attaching, detaching and command, with its time. */
  log = [];
  /** How long the next commands of each name take. Any other takes no time. */
  durations = {};
  failsOnce = new Set();
  /** Chrome's words, if it refuses to attach. */
  refusal;
  /** How often it was detached with metrics in force, which leaves a tab at that size. */
  leftResized = 0;

  timesOf = (name) => this.log.filter((entry) => entry.name === name).map(({ at }) => at);

  attach = async () => {
    if (this.refusal ?? this.settings) throw new Error(this.refusal ?? 'Another debugger is already attached');
    this.log.push({ name: 'attach', at: Date.now() });
    this.settings = { rendering: false, transparent: false, touch: false, stopsChoosers: false, network: false };
  };

  detach = async () => {
    if (!this.settings) throw new Error('Debugger is not attached to the tab');
    this.log.push({ name: 'detach', at: Date.now() });
    if (this.settings.metrics) this.leftResized++;
    this.settings = undefined;
  };

  sendCommand = async ({ sessionId }, name, params) => {
    const { settings } = this;
    if (!settings) throw new Error('Debugger is not attached to the tab');
    if (this.failsOnce.delete(name)) throw new Error('Not attached to an active page');
    this.log.push({ name, at: Date.now(), sessionId });
    if (!sessionId) Object.assign(settings, SETTINGS[name]?.(params));
    const ms = this.durations[name]?.shift();
    if (ms) await sleep(ms);
    if (settings !== this.settings) throw new Error('Detached while handling command.');
    return {};
  };
}
