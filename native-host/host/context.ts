// What a tool reaches during one call (tools/context.ts), put together from the parts of the host.

import { TabshotError } from '../../protocol/rpc/errors.ts';
import type { Context, TabContext } from '../tools/context.ts';
import { listTokens } from '../vault/store.ts';
import { act, answerDialog, navigate, openTab, scroll } from './actions.ts';
import { type AdmittedCall, type CallInTab, inTab } from './admitted-call.ts';
import { inspect, readRequests, takePicks } from './cause-reads.ts';
import { evaluate } from './evaluate.ts';
import { readConsole } from './page-events/console.ts';
import { watchRulesOf } from './policy.ts';
import { pageWasRead, screenshot } from './reads.ts';
import { recordOutcome } from './recorder/outcome.ts';
import { takeSnapshot } from './snapshots.ts';
import { runSteps } from './steps.ts';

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
    openTab: (url, options) => openTab(url, options, admitted),
    takePicks: () => takePicks(admitted),
    listTokens: async () => (await listTokens()).map(({ name, ...facts }) => ({ token: name, ...facts })),
    recordOutcome: (outcome) => recordOutcome(outcome, inTab(admitted, session.tab.id ?? 0)),
    stopRecording: (tab) => extension.stopRecording({ tab }, { signal }),
  };
}

export function tabContext(call: CallInTab): TabContext {
  const { browser, session, extension, scope, signal } = call;
  const { name, files = [] } = call.call;
  return {
    ...browserContext(call),
    extension,
    scope,
    signal,
    files,
    navigate: (to, options) => navigate(to, options, call),
    act: (action, options) => act(action, options, call),
    scroll: (to, options) => scroll(to, options, call),
    answerDialog: (reply, options) => answerDialog(reply, options, call),
    runSteps: (steps, options) => runSteps(steps, options, call),
    screenshot: (order) => screenshot(order, call),
    readConsole: (level) =>
      readConsole(level, call, (page) => pageWasRead(name, page, call), session.memories?.of(scope.tab)),
    inspect: (at, properties) => inspect(at, properties, call),
    readRequests: (wanted) => readRequests(wanted, call),
    evaluate: (script, options) => evaluate(script, options, call),
    snapshot: (order) => takeSnapshot(order, call),
    async emulate(change, reset) {
      if (!session.emulations) throw new TabshotError('INVALID_INPUT', 'Only a client can emulate.');
      return session.emulations.change(call, change, reset);
    },
    observe: () => browser.secrets.observe(call),
    fillToken: (token, target, options) => browser.secrets.fill(token, target, options, call),
    handOff: () => browser.secrets.handOff(call),
    async startRecording() {
      if (browser.isPrivate) throw new TabshotError('INVALID_INPUT', 'No tab of a private browser can be watched.');
      await extension.setWatchRules(watchRulesOf(call.config));
      return extension.startRecording({ tab: scope.tab }, { signal });
    },
  };
}
