import { devtoolsInput } from '../devtools-input/index.ts';
import { storePress } from '../devtools-input/stored-presses.ts';
import type { Input } from '../input.ts';
import { scriptInput } from '../script-input.ts';
import { hasStoppedChooser, keepChoosersShut } from './file-choosers.ts';
import { heldTab } from './held-tabs.ts';

/** Real input where the tab is held. Chrome has refused the debugger for any other that is acted in. */
export function chromeInput(tabId: number, signal: AbortSignal): Input {
  const tab = heldTab(tabId);
  if (!tab) return scriptInput;
  function onDragIntercepted(listener: (params: unknown) => void, until: AbortSignal): void {
    const onEvent = (from: chrome.debugger.Debuggee, event: string, params: unknown): void => {
      if (from.tabId === tabId && event === 'Input.dragIntercepted') listener(params);
    };
    chrome.debugger.onEvent.addListener(onEvent);
    until.addEventListener('abort', () => chrome.debugger.onEvent.removeListener(onEvent));
  }
  const send: typeof tab.session.send = (...command) => {
    keepChoosersShut(tab);
    return tab.session.send(...command);
  };
  return {
    ...devtoolsInput({ send, onDragIntercepted, notePress: (at) => storePress(tabId, at) }, signal),
    hasStoppedChooser: (since) => hasStoppedChooser(tab, since),
  };
}
