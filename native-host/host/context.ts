// What a tool reaches during one call (tools/context.ts), put together from the parts of the host.

import type { Acted, Action, PageName } from '../../protocol/calls/act.ts';
import type { Looked, LookRequest } from '../../protocol/calls/look.ts';
import type { Loaded } from '../../protocol/calls/tabs.ts';
import { isEmpty } from '../../protocol/model/geometry.ts';
import { siteBlocked } from '../../protocol/model/sites.ts';
import { ignoring } from '../../protocol/rpc/debug-log.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import type { Config } from '../home/config.ts';
import type { CallNote } from '../link/client-calls.ts';
import type {
  ActionAnswer,
  Arrival,
  BlackoutContext,
  Context,
  TabCall,
  TabContext,
  ToolResult,
} from '../tools/context.ts';
import type { ScreenshotAnswer, ScreenshotOrder } from '../tools/picture.ts';
import type { Call } from '../tools/tool.ts';
import { listTokens } from '../vault/store.ts';
import type { Blackout } from './blackout/blackout.ts';
import { refusal } from './blackout/fixed-errors.ts';
import { observe } from './blackout/observation.ts';
import { sendObserved } from './blackout/observed-action.ts';
import { countOf, refuseForwarding, resolveFill, resolveTarget, waitForCount } from './blackout/targets.ts';
import type { Browser } from './browser.ts';
import { blackAnswer, type Delivery, screenshotAnswer } from './image/answer.ts';
import { type Screenshot, takeScreenshot } from './image/screenshot.ts';
import { readConsole } from './page-events/console.ts';
import { answerDialog, pageEventsOf } from './page-events/dialogs.ts';
import { type CallPolicy, watchRulesOf } from './policy.ts';
import { recordOutcome } from './recorder/outcome.ts';
import { sendAction } from './recorder/send-action.ts';
import type { Session } from './session.ts';
import { takeSnapshot } from './snapshots.ts';

/** A call that the gate has let in. */
export interface AdmittedCall {
  call: Call;
  /** Its place among the session's calls. */
  callNumber: number;
  browser: Browser;
  session: Session;
  config: Config;
  policy: CallPolicy;
  signal: AbortSignal;
  note: (note: CallNote) => void;
  /** With `look: true`: what to ask of the extension, and then what it gave. */
  look: { request?: LookRequest; looked?: Looked };
}

const STILL_LOADING = 'The page shows, but parts of it are still loading.';
const LED_TO_BLOCKED = 'The action led to a site that the user closed to agents with blockedHosts. Work elsewhere.';

export function tabCallOf({ browser, session, policy, signal }: AdmittedCall, tab: number): TabCall {
  const scope = { tab, policy: policy.forExtension, emulation: session.emulations?.of(tab) };
  return { extension: browser.extension, scope, signal };
}

function deliveryOf({ call, config, signal }: AdmittedCall): Delivery {
  return { inline: call.image === 'inline', screenshotDir: config.screenshotDir, signal };
}

export function noteTab({ browser, session }: AdmittedCall, tab: number): void {
  if (session.controlled) browser.control.noteTab(session.controlled, tab);
}

async function arrivalAt(loaded: Loaded, admitted: AdmittedCall): Promise<Arrival> {
  const { call, policy } = admitted;
  admitted.look.looked = loaded.look;
  // A blocked site's page can come with no request, from its service worker or from the tab's history.
  if (policy.isBlocked(loaded.url)) throw siteBlocked();
  const unrecorded = loaded.unmoved ? [] : ((await policy.recorder?.pageRead(call.name, loaded.tab, loaded)) ?? []);
  const { warnings, ...events } = pageEventsOf(loaded, admitted);
  const unseen = policy.unseenWarnings(loaded.url);
  return {
    ...policy.describe(loaded),
    status: unseen.length ? undefined : loaded.status,
    ...events,
    warnings: [...warnings, ...unseen, ...(loaded.complete ? [] : [STILL_LOADING]), ...unrecorded],
  };
}

async function act(action: Action, tabCall: TabCall, admitted: AdmittedCall): Promise<ActionAnswer> {
  const { browser, policy, note } = admitted;
  const acted = await sendAction(action, tabCall, {
    recorder: policy.recorder,
    blackout: browser.secrets.blackout !== undefined,
    onSent: (sent) => note({ sent }),
    readFilePiece: admitted.call.readFilePiece,
    look: admitted.look.request,
  });
  return actionAnswer(acted, admitted);
}

async function actionAnswer(acted: Acted, admitted: AdmittedCall): Promise<ActionAnswer> {
  const { browser, policy } = admitted;
  const { page, navigated, stopped, opened } = acted;
  admitted.look.looked = acted.look;
  const { warnings, ...events } = pageEventsOf(acted, admitted);
  const notes = new Set([...acted.warnings, ...warnings, ...(stopped ? [LED_TO_BLOCKED] : [])]);

  /** Where a tab has come to, as far as the caller may know. */
  function placeOf(arrived: PageName): PageName | undefined {
    const isBlocked = policy.isBlocked(arrived.url);
    for (const note of isBlocked ? [LED_TO_BLOCKED] : policy.unseenWarnings(arrived.url)) notes.add(note);
    return isBlocked ? undefined : policy.describe(arrived);
  }

  const tabs: NonNullable<ActionAnswer['opened']> = [];
  for (const one of opened) {
    const place = placeOf(one);
    if (place) {
      tabs.push({ tab: one.tab, ...place });
      noteTab(admitted, one.tab);
      admitted.session.tab.own.add(one.tab);
    } else await browser.extension.closeTab({ tab: one.tab }).catch(ignoring('the tab has closed already'));
  }
  const place = page && placeOf(page);
  return {
    navigated: navigated ? place : undefined,
    opened: tabs.length ? tabs : undefined,
    closed: page ? undefined : true,
    ...events,
    warnings: [...notes],
  };
}

/** Records that the tool has read a page. Gives its title and address as the caller may see them. */
async function pageWasRead(
  page: PageName,
  { call, policy }: AdmittedCall,
  tab: number,
): Promise<PageName & { warnings: string[] }> {
  policy.refuseRead(page);
  const warnings = (await policy.recorder?.look(call.name, tab, page)) ?? [];
  return { ...policy.describe(page), warnings };
}

export async function answerWithScreenshot(
  shot: Screenshot,
  order: ScreenshotOrder,
  admitted: AdmittedCall,
  tab: number,
): Promise<ToolResult<ScreenshotAnswer>> {
  const read = await pageWasRead(shot.page, admitted, tab);
  const compared = await admitted.session.lastPictures?.keep({ tab, url: shot.page.url }, order, shot.picture);
  const warnings = [...shot.warnings, ...read.warnings, ...(compared?.warnings ?? [])];
  return screenshotAnswer({ ...shot, changed: compared?.changed, warnings }, order, deliveryOf(admitted));
}

export function browserContext(admitted: AdmittedCall): Context {
  const { browser, session, policy, signal } = admitted;
  const { extension } = browser;
  return {
    async listTabs() {
      const tabs = await extension.listTabs({}, { signal });
      return tabs
        .filter(({ url, writtenBy = url }) => !policy.isBlocked(writtenBy))
        .map(({ tab, active, discarded, ...page }) => {
          const isUsed = session.controlled?.tabs.has(tab) ?? false;
          return { tab, ...policy.describe(page, { isUsed }), active, discarded };
        });
    },
    async openTab(url, background) {
      const emulation = session.emulations?.forNewTab();
      const opened = await extension.openTab(
        { url, background, policy: policy.forExtension, emulation, look: admitted.look.request },
        { signal },
      );
      if (opened.unmoved) return { ...policy.describe({ url, title: '' }), ...pageEventsOf(opened, admitted) };
      const { tab } = opened;
      session.emulations?.opened(tab);
      const arrival = await arrivalAt(opened, admitted).catch(async (error) => {
        // The caller never learns the id, so nobody else would close it.
        await extension.closeTab({ tab }).catch(ignoring('the tab has closed already'));
        throw error;
      });
      noteTab(admitted, tab);
      session.tab.own.add(tab);
      session.tab.moveTo(tab, admitted.callNumber);
      return { tab, ...arrival };
    },
    listTokens: async () => (await listTokens()).map(({ name, ...facts }) => ({ token: name, ...facts })),
    recordOutcome: (outcome) => recordOutcome(policy.recorder, outcome, tabCallOf(admitted, session.tab.id ?? 0)),
    stopRecording: (tab) => extension.stopRecording({ tab }, { signal }),
  };
}

export function tabContext(admitted: AdmittedCall, tab: number): TabContext {
  const { browser, config, policy, note } = admitted;
  const tabCall = tabCallOf(admitted, tab);
  const { extension, scope, signal } = tabCall;
  return {
    ...browserContext(admitted),
    ...tabCall,
    files: admitted.call.files ?? [],
    async snapshot(order) {
      const { page, warnings, ...snapshot } = await takeSnapshot(tabCall, order, admitted.session.partMarks);
      const read = await pageWasRead(page, admitted, tab);
      return { ...read, ...snapshot, warnings: [...warnings, ...read.warnings] };
    },
    navigate: async (to) =>
      arrivalAt(await extension.navigate({ ...scope, to, look: admitted.look.request }, { signal }), admitted),
    async scroll(to) {
      const { position, look } = await extension.scroll({ ...scope, to, look: admitted.look.request }, { signal });
      admitted.look.looked = look;
      return position;
    },
    act: (action) => act(action, tabCall, admitted),
    async answerDialog(reply) {
      const sending = { recorder: policy.recorder, onSent: () => note({ sent: true }), look: admitted.look.request };
      return actionAnswer(await answerDialog(reply, tabCall, sending), admitted);
    },
    readConsole: (level) => readConsole(level, tabCall, (page) => pageWasRead(page, admitted, tab)),
    async screenshot(order) {
      const shot = await takeScreenshot(tabCall, order, { progress: note, inline: deliveryOf(admitted).inline });
      return answerWithScreenshot(shot, order, admitted, tab);
    },
    async emulate(change, reset) {
      if (!admitted.session.emulations) throw new TabshotError('INVALID_INPUT', 'Only a client can emulate.');
      return admitted.session.emulations.change(tabCall, change, reset);
    },
    observe: () => observe(tabCall, browser.secrets.blackout),
    fillToken: (token, target) =>
      browser.secrets.fill(token, target, tabCall, {
        recorder: policy.recorder,
        onSent: () => admitted.note({ sent: true }),
      }),
    handOff: () => browser.secrets.handOff(tabCall, policy.recorder),
    async startRecording() {
      if (browser.isPrivate) throw new TabshotError('INVALID_INPUT', 'No tab of a private browser can be watched.');
      await extension.setWatchRules(watchRulesOf(config));
      return extension.startRecording({ tab }, { signal });
    },
  };
}

export function blackoutContext(admitted: AdmittedCall, tab: number, blackout: Blackout): BlackoutContext {
  const call = { ...tabCallOf(admitted, tab), blackout };
  const context = tabContext(admitted, tab);
  return {
    ...context,
    async act(action) {
      await refuseForwarding(action, call);
      return sendObserved(action, call, context.act);
    },
    navigate(to) {
      blackout.progressIn(tab).beforeAction('browse');
      return context.navigate(to);
    },
    resolveTarget: (target) => resolveTarget(target, call),
    resolveFill: (target, text) => resolveFill(target, text, call),
    count: (target) => countOf(target, call),
    waitFor: (target, visible, ms) => waitForCount(target, visible, ms, call),
    async blackScreenshot(order) {
      if (isEmpty(blackout.viewport)) throw refusal('SCREENSHOT_WITHHELD');
      return blackAnswer(blackout.viewport, order, deliveryOf(admitted));
    },
  };
}
