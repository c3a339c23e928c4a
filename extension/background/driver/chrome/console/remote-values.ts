// A logged value of the DevTools protocol as text, much as Chrome's console shows it folded.

import type { Protocol } from 'devtools-protocol';
import { ignoring } from '../../../../../protocol/rpc/debug-log.ts';
import type { Send } from '../protocol.ts';

const MAX_MEMBERS = 30;
const MAX_STACK_LINES = 5;

export type RemoteValue = Protocol.Runtime.RemoteObject;

const hasMembers = ({ type, subtype = 'array' }: RemoteValue): boolean => type === 'object' && subtype === 'array';

function listed({ subtype }: RemoteValue, members: [name: string, text: string][], hasMore: boolean): string {
  const isArray = subtype === 'array';
  const texts = members.map(([name, text]) => (isArray ? text : `${name}: ${text}`));
  const all = [...texts, ...(hasMore ? ['…'] : [])].join(', ');
  return isArray ? `[${all}]` : `{${all}}`;
}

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

function asMember(remote: RemoteValue): string {
  if (remote.type === 'string') return JSON.stringify(remote.value);
  if (!remote.preview || !hasMembers(remote)) return briefly(remote).replace(/\n\s+at .*/gs, '');
  // Chrome cuts a long string of a preview in the middle, which could leave half of a secret.
  const textOf = ({ type, value = '…' }: Protocol.Runtime.PropertyPreview): string =>
    type === 'string' ? JSON.stringify(value.length < 100 ? value : '…') : value || type;
  const { properties, overflow } = remote.preview;
  return listed(
    remote,
    properties.map((property) => [property.name, textOf(property)]),
    overflow,
  );
}

/** With an object's members as they are now. Asking for them runs none of the page's getters. */
export async function inFull(remote: RemoteValue, send: Send): Promise<string> {
  const { objectId, description = '' } = remote;
  const length = Number(/\((\d+)\)$/.exec(description)?.[1] ?? 0);
  if (!objectId || !hasMembers(remote) || length > 1000) return briefly(remote);
  const answer = await send('Runtime.getProperties', { objectId, ownProperties: true, generatePreview: true }).catch(
    ignoring('the object has gone with its frame'),
  );
  if (!answer) return briefly(remote);
  const members = answer.result.flatMap(({ name, enumerable, value }): [string, string][] =>
    enumerable && value ? [[name, asMember(value)]] : [],
  );
  return listed(remote, members.slice(0, MAX_MEMBERS), members.length > MAX_MEMBERS);
}
