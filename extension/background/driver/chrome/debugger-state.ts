// What the debugger must be doing in a tab follows from what is needed of it. debugger.ts makes it so.
import type { Emulation } from '../../../../protocol/model/emulation.ts';
import type { Size } from '../../../../protocol/model/geometry.ts';
import type { TabshotError } from '../../../../protocol/rpc/errors.ts';
import { ATTACH_TO_FRAMES, type Command, type ParamsOf } from './protocol.ts';

type Metrics = ParamsOf<'Emulation.setDeviceMetricsOverride'>;
type Screencast = ParamsOf<'Page.startScreencast'>;

/** What one job has asked for. */
export interface JobNeeds {
  attached?: boolean;
  rendering?: boolean;
  transparent?: boolean;
  /** The frames that serve as tiles. */
  tiles?: Screencast;
  /** Why the job gets the debugger no more. */
  refusal?: TabshotError;
}

export interface DebuggerNeeds {
  jobs: Set<JobNeeds>;
  /**
   * A session acts in the tab, or with `isBrief` has only taken it to another page. The tab then renders even when it
   * is hidden, takes real input, reports its dialogs, and gives pictures sooner and with no quota. Chrome's bar takes
   * height from the tab in front, which keeps `size` all the same, so that a point from a picture lands where it showed.
   * With `isAsleep` it renders only for a job, as its page would keep a core busy.
   */
  hold?: { session: number | undefined; isBrief: boolean; size?: Size; isAsleep?: boolean };
  /** `zoom` is the user's own for the site. */
  emulation?: { owner: string; settings: Emulation; zoom: number };
  /** Chrome lets a dialog be answered only by a debugger that has been attached since before it opened. */
  dialog?: 'open' | 'may come';
  /** Metrics that are set only so that they can be ended (new-tab.ts). */
  passingSize?: Size;
  /** Real input lets a page open the system's file chooser for a while. */
  hasGesture?: boolean;
  /** The tab's history takes the bodies of responses, for as long as the debugger stays anyway. */
  wantsBodies?: boolean;
}

export interface DebuggerState {
  /** Without focus emulation a hidden page gets no animation frames, and so loads and draws nothing. */
  rendering: boolean;
  screencast?: Screencast;
  transparent: boolean;
  metrics?: Metrics;
  touch: boolean;
  colorScheme?: string;
  stopsChoosers: boolean;
  network: boolean;
}

export const JUST_ATTACHED: DebuggerState = {
  rendering: false,
  transparent: false,
  touch: false,
  stopsChoosers: false,
  network: false,
};

/** Without a screencast about half of the screenshots of a hidden tab never come. Its frames also tell of each change. */
export const TINY_SCREENCAST: Screencast = { format: 'jpeg', quality: 1, maxWidth: 16, maxHeight: 16 };

/** In bytes. Chrome holds each response until it has been copied. */
const BUFFERS = { maxTotalBufferSize: 10e6, maxResourceBufferSize: 2e6, maxPostDataSize: 1e5 };

function metricsOf({ emulation, hold, passingSize }: DebuggerNeeds): Metrics | undefined {
  const { viewport, scale, mobile = false } = emulation?.settings ?? {};
  if (!emulation || !(viewport || scale || mobile)) {
    const size = hold?.size ?? passingSize;
    return size && { width: size.width, height: size.height, deviceScaleFactor: 0, mobile: false };
  }
  // The user's zoom for the site applies on top of the metrics, except on a phone. Zero means the tab's own.
  const zoom = mobile ? 1 : emulation.zoom;
  return {
    width: Math.round((viewport?.width ?? 0) * zoom),
    height: Math.round((viewport?.height ?? 0) * zoom),
    deviceScaleFactor: (scale ?? 0) / zoom,
    mobile,
  };
}

/** Undefined when the debugger is not to be attached. */
export function wantedState(needs: DebuggerNeeds): DebuggerState | undefined {
  const { hold, emulation, dialog, passingSize, hasGesture, wantsBodies } = needs;
  const jobs = [...needs.jobs].filter(({ attached, refusal }) => attached && !refusal);
  if (!hold && !emulation && !dialog && !passingSize && jobs.length === 0) return undefined;
  const rendering = (hold !== undefined && !hold.isAsleep) || jobs.some((job) => job.rendering);
  return {
    rendering,
    screencast: jobs.find(({ tiles }) => tiles)?.tiles ?? (rendering ? TINY_SCREENCAST : undefined),
    transparent: jobs.some(({ transparent }) => transparent),
    metrics: metricsOf(needs),
    touch: emulation?.settings.mobile === true,
    colorScheme: emulation?.settings.colorScheme,
    stopsChoosers: hold !== undefined && hasGesture === true,
    network: wantsBodies === true && (hold ?? emulation ?? dialog) !== undefined,
  };
}

type Setting = keyof DebuggerState;

/** The commands that change each setting, in the order in which they are sent. */
const COMMANDS: Record<Setting, (to: DebuggerState, from: DebuggerState) => Command[]> = {
  metrics({ metrics }, from) {
    const set: Command[] = metrics ? [['Emulation.setDeviceMetricsOverride', metrics]] : [];
    // Metrics that leave the size out would keep the size that was emulated before.
    return from.metrics && !metrics?.width ? [['Emulation.clearDeviceMetricsOverride'], ...set] : set;
  },
  touch: ({ touch }) => [['Emulation.setTouchEmulationEnabled', { enabled: touch }]],
  transparent: ({ transparent }) => [
    ['Emulation.setDefaultBackgroundColorOverride', { color: transparent ? { r: 0, g: 0, b: 0, a: 0 } : undefined }],
  ],
  screencast({ screencast }, from) {
    const start: Command[] = screencast ? [['Page.startScreencast', screencast]] : [];
    return from.screencast ? [['Page.stopScreencast'], ...start] : start;
  },
  rendering: ({ rendering }) => [['Emulation.setFocusEmulationEnabled', { enabled: rendering }]],
  colorScheme: ({ colorScheme = '' }) => [
    ['Emulation.setEmulatedMedia', { features: [{ name: 'prefers-color-scheme', value: colorScheme }] }],
    ['Target.setAutoAttach', ATTACH_TO_FRAMES],
  ],
  stopsChoosers: ({ stopsChoosers }) => [['Page.setInterceptFileChooserDialog', { enabled: stopsChoosers }]],
  network: ({ network }) =>
    network
      ? [
          ['Network.enable', BUFFERS],
          // With this option Chrome also keeps what the page never reads, but acts too late for a page's first requests.
          // `Network.configureDurableMessages` would lose what a service worker answers.
          ['Network.enable', { ...BUFFERS, enableDurableMessages: true }],
          ['Target.setAutoAttach', ATTACH_TO_FRAMES],
        ]
      : [['Network.disable']],
};

/** Each cross-site frame has these for itself. A worker has the last, and refuses the others. */
const FRAME_SETTINGS: Setting[] = ['colorScheme', 'stopsChoosers', 'network'];

export const differ = (from: DebuggerState, to: DebuggerState, setting: Setting): boolean =>
  JSON.stringify(from[setting]) !== JSON.stringify(to[setting]);

export const changesBetween = (from: DebuggerState, to: DebuggerState): { setting: Setting; commands: Command[] }[] =>
  (Object.keys(COMMANDS) as Setting[])
    .filter((setting) => differ(from, to, setting))
    .map((setting) => ({ setting, commands: COMMANDS[setting](to, from) }));

export const frameCommands = (from: DebuggerState, to: DebuggerState): Command[] =>
  changesBetween(from, to).flatMap(({ setting, commands }) => (FRAME_SETTINGS.includes(setting) ? commands : []));
