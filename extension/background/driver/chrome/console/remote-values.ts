// A logged value of the DevTools protocol as text.

import type { Protocol } from 'devtools-protocol';
import { ignoring } from '../../../../../protocol/rpc/debug-log.ts';
import { MAX_LOGGED_CHARS, MAX_STACK_LINES } from '../../../../messages/page-events/console-log.ts';
import { describeValue } from '../../../../messages/page-events/describe-value.ts';
import type { Send } from '../protocol.ts';

export type RemoteValue = Protocol.Runtime.RemoteObject;

function withShortStack(error: string): string {
  let calls = 0;
  const lines = error.split('\n').filter((line) => !line.includes('(chrome-extension://'));
  return lines.filter((line) => !/^\s+at /.test(line) || ++calls <= MAX_STACK_LINES).join('\n');
}

/** What can be said with no further question to the page. */
export function briefly(remote: RemoteValue): string {
  const { type, subtype, value, description } = remote;
  if (subtype === 'error') return withShortStack(description ?? '');
  return type === 'function' ? type : (description ?? String(value));
}

/** With an object's members as they are now. */
export async function inFull(remote: RemoteValue, send: Send): Promise<string> {
  const { objectId, type, subtype = 'array' } = remote;
  if (!objectId || type !== 'object' || !/^(array|map|set|proxy)$/.test(subtype)) return briefly(remote);
  const answer = await send('Runtime.callFunctionOn', {
    objectId,
    functionDeclaration: `function () { return (${describeValue})(this).slice(0, ${MAX_LOGGED_CHARS}) }`,
    returnByValue: true,
    silent: true,
  }).catch(ignoring('the object has gone with its frame'));
  const text: unknown = answer?.result.value;
  return typeof text === 'string' ? text : briefly(remote);
}
