// The calls that change a tab. Each is one call to the extension, whose result then passes the user's site rules and
// becomes the answer, with what has changed (follow-up.ts).
import type { Acted, Action, PageName, ScrollGoal } from '../../protocol/calls/act.ts';
import type { Destination, Loaded } from '../../protocol/calls/tabs.ts';
import type { Point } from '../../protocol/model/geometry.ts';
import { siteBlocked } from '../../protocol/model/sites.ts';
import { ignoring } from '../../protocol/rpc/debug-log.ts';
import type {
  ActionAnswer,
  Arrival,
  DialogReply,
  LookOption,
  PageChanges,
  PageResult,
  ToolResult,
} from '../tools/context.ts';
import { type AdmittedCall, type CallInTab, inTab, noteTab } from './admitted-call.ts';
import { type FollowUpOptions, followUpRequest, withFollowUp } from './follow-up.ts';
import { pageEventsOf, sendDialogReply } from './page-events/dialogs.ts';
import { sendAction } from './recorder/send-action.ts';

const STILL_LOADING = 'The page shows, but parts of it are still loading.';
const LED_TO_BLOCKED = 'The action led to a site that the user closed to agents with blockedHosts. Work elsewhere.';

async function arrivalAt(loaded: Loaded, { call, browser, policy }: AdmittedCall): Promise<PageResult<Arrival>> {
  // A blocked site's page can come with no request, from its service worker or from the tab's history.
  if (policy.isBlocked(loaded.url)) throw siteBlocked();
  const unrecorded = loaded.unmoved ? [] : ((await policy.recorder?.pageRead(call.name, loaded.tab, loaded)) ?? []);
  const { warnings, wholeDialog, ...events } = pageEventsOf(loaded, policy.forExtension, browser.isPrivate);
  const unseen = policy.unseenWarnings(loaded.url);
  const answer = {
    ...policy.describe(loaded),
    status: unseen.length ? undefined : loaded.status,
    ...events,
    warnings: [...warnings, ...unseen, ...(loaded.complete ? [] : [STILL_LOADING]), ...unrecorded],
  };
  return { answer, wholeDialog };
}

export async function openTab(
  url: string,
  { background, look }: LookOption & { background: boolean },
  admitted: AdmittedCall,
): Promise<PageResult<Arrival & { tab?: number }>> {
  const { browser, session, policy, signal } = admitted;
  const emulation = session.emulations?.forNewTab();
  const request = {
    url,
    background,
    policy: policy.forExtension,
    emulation,
    ...followUpRequest({ look }, admitted, undefined),
  };
  const opened = await browser.extension.openTab(request, { signal });
  if (opened.unmoved) {
    const { wholeDialog, ...events } = pageEventsOf(opened, policy.forExtension, browser.isPrivate);
    return { answer: { ...policy.describe({ url, title: '' }), ...events }, wholeDialog };
  }
  const { tab } = opened;
  session.emulations?.opened(tab);
  const arrival = await arrivalAt(opened, admitted).catch(async (error) => {
    // The caller never learns the id, so nobody else would close it.
    await browser.extension.closeTab({ tab }).catch(ignoring('the tab has closed already'));
    throw error;
  });
  noteTab(admitted, tab);
  session.tab.own.add(tab);
  session.tab.moveTo(tab, admitted.callNumber);
  return { ...arrival, ...(await withFollowUp({ tab, ...arrival.answer }, opened, { look }, inTab(admitted, tab))) };
}

export async function navigate(to: Destination, { look }: LookOption, call: CallInTab): Promise<PageResult<Arrival>> {
  const { extension, scope, signal } = call;
  const loaded = await extension.navigate({ ...scope, to, ...followUpRequest({ look }, call, scope.tab) }, { signal });
  const result = await arrivalAt(loaded, call);
  return { ...result, ...(await withFollowUp(result.answer, loaded, { look }, call)) };
}

async function outcomeOf(acted: Acted, options: FollowUpOptions, call: CallInTab): Promise<PageResult<ActionAnswer>> {
  const { browser, policy } = call;
  const { page, navigated, stopped, opened } = acted;
  const { warnings, wholeDialog, ...events } = pageEventsOf(acted, policy.forExtension, browser.isPrivate);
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
      noteTab(call, one.tab);
      call.session.tab.own.add(one.tab);
    } else await browser.extension.closeTab({ tab: one.tab }).catch(ignoring('the tab has closed already'));
  }
  const place = page && placeOf(page);
  const answer: ActionAnswer = {
    navigated: navigated ? place : undefined,
    opened: tabs.length ? tabs : undefined,
    closed: page ? undefined : true,
    ...events,
    warnings: [...notes],
  };
  return { ...(await withFollowUp(answer, acted, options, call)), wholeDialog };
}

export async function act(
  action: Action,
  options: LookOption,
  call: CallInTab,
): Promise<PageResult<ActionAnswer> & Pick<Acted, 'json'>> {
  const acted = await sendAction(action, followUpRequest(options, call, call.scope.tab), call);
  return { ...(await outcomeOf(acted, { ...options, tellsFocus: action.kind === 'press' }, call)), json: acted.json };
}

export async function answerDialog(
  reply: DialogReply,
  options: LookOption,
  call: CallInTab,
): Promise<PageResult<ActionAnswer>> {
  return outcomeOf(await sendDialogReply(reply, followUpRequest(options, call, call.scope.tab), call), options, call);
}

export async function scroll(
  to: ScrollGoal,
  { look }: LookOption,
  call: CallInTab,
): Promise<ToolResult<{ position: Point } & PageChanges>> {
  const { extension, scope, signal } = call;
  const scrolled = await extension.scroll({ ...scope, to, ...followUpRequest({ look }, call, scope.tab) }, { signal });
  return withFollowUp({ position: scrolled.position }, scrolled, { look, hasOwnRecord: false }, call);
}
