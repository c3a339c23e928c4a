// What a tool reaches during one call (tools/context.ts), put together from the parts of the host.
import type { Action, PageName } from '../../protocol/calls/act.ts';
import type { Loaded } from '../../protocol/calls/tabs.ts';
import { isEmpty } from '../../protocol/model/geometry.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import type { Config } from '../home/config.ts';
import { fromHome } from '../home/paths.ts';
import type { CallNote } from '../link/client-calls.ts';
import type { ActionAnswer, Arrival, BlackoutContext, Context, TabCall, TabContext } from '../tools/context.ts';
import type { Call } from '../tools/tool.ts';
import { listTokens } from '../vault/store.ts';
import type { Blackout } from './blackout/blackout.ts';
import { refusal } from './blackout/fixed-errors.ts';
import { observe } from './blackout/observation.ts';
import { countOf, resolved, resolvedFill, waitForCount } from './blackout/targets.ts';
import type { Browser } from './browser.ts';
import { blackAnswer, type Delivery, screenshotAnswer } from './image/answer.ts';
import { takeScreenshot } from './image/screenshot.ts';
import type { CallPolicy } from './policy.ts';
import { recordOutcome } from './recorder/outcome.ts';
import { sendAction } from './recorder/send-action.ts';
import type { Session } from './session.ts';
import { sendWatchRules } from './watch-rules.ts';

/** A call that the gate has let in. */
export interface AdmittedCall {
  call: Call;
  browser: Browser;
  session: Session;
  config: Config;
  policy: CallPolicy;
  signal: AbortSignal;
  note: (note: CallNote) => void;
}

const STILL_LOADING = 'The page shows, but parts of it are still loading.';
const LED_TO_BLOCKED = 'The action led to a site that the user closed to agents with blockedHosts. Work elsewhere.';

export function tabCallOf({ browser, session, policy, signal }: AdmittedCall, tab: number): TabCall {
  const scope = { tab, policy: policy.forExtension, emulation: session.emulations?.of(tab) };
  return { extension: browser.extension, scope, signal };
}

function deliveryOf({ call, config, signal }: AdmittedCall): Delivery {
  return { inline: call.image === 'inline', screenshotDir: fromHome(config.screenshotDir), signal };
}

async function arrivalAt(loaded: Loaded, { call, policy }: AdmittedCall): Promise<Arrival> {
  policy.admitUrl(loaded.url);
  const unrecorded = (await policy.recorder?.pageRead(call.name, loaded.tab, loaded)) ?? [];
  return {
    ...policy.describe(loaded),
    status: loaded.status,
    warnings: [...(loaded.complete ? [] : [STILL_LOADING]), ...unrecorded],
  };
}

async function act(action: Action, tabCall: TabCall, { browser, policy, note }: AdmittedCall): Promise<ActionAnswer> {
  const { page, navigated, opened, warnings } = await sendAction(action, tabCall, {
    recorder: policy.recorder,
    blackout: browser.secrets.blackout !== undefined,
    onSent: (sent) => note({ sent }),
  });
  const allowed = ({ url }: PageName): boolean => policy.allows(url);
  const tabs = opened.filter(allowed).map((one) => ({ tab: one.tab, ...policy.describe(one) }));
  const blocked = tabs.length < opened.length || (page && !allowed(page));
  return {
    navigated: navigated && page && allowed(page) ? policy.describe(page) : undefined,
    opened: tabs.length ? tabs : undefined,
    closed: page ? undefined : true,
    warnings: blocked ? [...warnings, LED_TO_BLOCKED] : warnings,
  };
}

export function browserContext(admitted: AdmittedCall): Context {
  const { browser, session, policy, signal } = admitted;
  const { extension } = browser;
  return {
    async listTabs() {
      const tabs = await extension.listTabs({}, { signal });
      return tabs.filter(({ url }) => policy.allows(url)).map((tab) => ({ ...tab, ...policy.describe(tab) }));
    },
    async openTab(url, background) {
      const emulation = session.emulations?.forNewTab();
      const opened = await extension.openTab({ url, background, policy: policy.forExtension, emulation }, { signal });
      const { tab } = opened;
      session.emulations?.opened(tab);
      // A redirect can lead to a blocked site.
      if (!policy.allows(opened.url)) await extension.closeTab({ tab });
      const arrival = await arrivalAt(opened, admitted);
      session.tab = tab;
      return { tab, ...arrival };
    },
    listTokens: async () => (await listTokens()).map(({ name, ...facts }) => ({ token: name, ...facts })),
    recordOutcome: (outcome) => recordOutcome(policy.recorder, outcome, tabCallOf(admitted, session.tab ?? 0)),
    stopRecording: (tab) => extension.stopRecording({ tab }, { signal }),
  };
}

export function tabContext(admitted: AdmittedCall, tab: number): TabContext {
  const { browser, config, policy, note } = admitted;
  const tabCall = tabCallOf(admitted, tab);
  const { extension, scope, signal } = tabCall;
  const pageWasRead = async (page: PageName): Promise<PageName> => policy.describe(page);
  return {
    ...browserContext(admitted),
    ...tabCall,
    pageWasRead,
    navigate: async (to) => arrivalAt(await extension.navigate({ ...scope, to }, { signal }), admitted),
    act: (action) => act(action, tabCall, admitted),
    async screenshot(order) {
      const shot = await takeScreenshot(tabCall, order, note);
      await pageWasRead(shot.page);
      const changed = await admitted.session.lastPictures?.keep(tab, order, shot.picture);
      return screenshotAnswer({ ...shot, changed }, order, deliveryOf(admitted));
    },
    async emulate(change, reset) {
      if (!admitted.session.emulations) throw new TabshotError('INVALID_INPUT', 'Only a client can emulate.');
      return admitted.session.emulations.change(tabCall, change, reset);
    },
    observe: () => observe(tabCall, browser.secrets.blackout),
    fillToken: (token, target) => browser.secrets.fill(token, target, tabCall, policy.recorder),
    handOff: () => browser.secrets.handOff(tabCall, policy.recorder),
    async startRecording() {
      if (browser.isPrivate) throw new TabshotError('INVALID_INPUT', 'No tab of a private browser can be watched.');
      await sendWatchRules(extension, config);
      return extension.startRecording({ tab }, { signal });
    },
  };
}

export function blackoutContext(admitted: AdmittedCall, tab: number, blackout: Blackout): BlackoutContext {
  const call = { ...tabCallOf(admitted, tab), blackout };
  return {
    ...tabContext(admitted, tab),
    resolveTarget: (target) => resolved(target, call),
    resolveFill: (target, text) => resolvedFill(target, text, call),
    count: (target) => countOf(target, call),
    waitFor: (target, visible, ms) => waitForCount(target, visible, ms, call),
    async blackScreenshot(order) {
      if (isEmpty(blackout.viewport)) throw refusal('SCREENSHOT_WITHHELD');
      return blackAnswer(blackout.viewport, order, deliveryOf(admitted));
    },
  };
}
