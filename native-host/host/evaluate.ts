// page_evaluate. A script can read whatever tabshot hides, so it needs a permission of its own.
import { mapStrings } from '../../protocol/model/json.ts';
import { VALUE_CHARS } from '../../protocol/model/script.ts';
import { redactNamed, redactText } from '../../protocol/redact/redactor.ts';
import { hasCode, messageOf, TabshotError } from '../../protocol/rpc/errors.ts';
import { counted, shortened } from '../../protocol/words/amounts.ts';
import type { LookOption, ScriptAnswer, ToolResult } from '../tools/context.ts';
import { act } from './actions.ts';
import { type CallInTab, inTab } from './admitted-call.ts';
import { stoppableScript } from './causes/stoppable-script.ts';

const MAX_MESSAGE_CHARS = 1500;

const NO_VALUE = 'The script has given no value: it has left the page, opened a dialog, or is still running.';
const CUT = `The value is longer than ${counted(VALUE_CHARS, 'character')}, so this is the start of its JSON as text.`;

/** The text is cut last, as half a key would no longer be known for one. */
function shownValue(json: string | undefined, url: string): Pick<ScriptAnswer, 'value' | 'truncated' | 'warnings'> {
  if (json === undefined) return { value: null, warnings: [NO_VALUE] };
  const value: unknown = mapStrings(JSON.parse(json), (text, name) => redactNamed(name, text, url));
  const text = JSON.stringify(value);
  if (text.length <= VALUE_CHARS) return { value, warnings: [] };
  return { value: shortened(text, VALUE_CHARS), truncated: true, warnings: [CUT] };
}

export async function evaluate(
  script: string,
  options: LookOption,
  call: CallInTab,
): Promise<ToolResult<ScriptAnswer>> {
  const { browser, policy, scope, signal } = call;
  browser.secrets.refuseScriptWhenSignedIn();
  const stoppable = await stoppableScript(script);
  const { url } = await browser.extension.getTab({ tab: scope.tab }, { signal });
  const host = await policy.admitScripts(url, signal);
  browser.secrets.noteScript();
  const action = { kind: 'evaluate', script, stoppable, host } as const;
  const { answer, picture, json } = await act(action, options, inTab(call, scope.tab)).catch((error) => {
    if (!hasCode(error, 'SCRIPT_FAILED')) throw error;
    throw new TabshotError('SCRIPT_FAILED', shortened(redactText(messageOf(error), url), MAX_MESSAGE_CHARS));
  });
  const { warnings, ...shown } = shownValue(json, url);
  return { answer: { ...shown, ...answer, warnings: [...warnings, ...answer.warnings] }, picture };
}
