// The body of a request or a response names its secrets by its own syntax, which plain text does not have.
import { secrecyOf } from './names.ts';
import { GAP, redactForm, redactText } from './redactor.ts';

/** It also takes a text that was cut off. */
const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|[{}[\]:]|[^\s"{}[\]:,]+/g;
const FIELD_TAG = /<(?:input|meta)\b(?:"[^"]*"|'[^']*'|[^>"'])*>?/gi;
const ATTRIBUTE = /\b([\w-]+)\s*=\s*("[^"]*"?|'[^']*'?|[^\s>]+)/g;
const XML_ELEMENT = /(<([\w:.-]+)(?:\s[^<>]*)?>)[^<]+(?=<\/\2>)/g;
const FORM_PART = /(\bname="([^"]*)"[^\n]*\r?\n\r?\n).+/g;

type IsSecret = (name: string) => boolean;

/** What is inside a list or an object with a secret's name is secret too, but for a sentence such as "is too short". */
function withoutJsonSecrets(json: string, isSecret: IsSecret): string {
  /** `namesSecret` is for `{"name": "password", "value": …}`. */
  const open: { isSecret: boolean; isList: boolean; key: string; namesSecret?: boolean }[] = [];
  return json.replace(JSON_TOKEN, (token: string, at: number) => {
    const inner = open.at(-1);
    const text = token.replace(/^"|"$/g, '');
    const isNamed =
      inner !== undefined && (isSecret(inner.key) || (inner.key === 'value' && inner.namesSecret === true));
    if (token === '{' || token === '[')
      open.push({ isSecret: isNamed || inner?.isSecret === true, isList: token === '[', key: '' });
    else if (token === '}' || token === ']') open.pop();
    else if (!inner || /^(:|true|false|null|"")$/.test(token)) return token;
    else if (!inner.isList && /^\s*:/.test(json.slice(at + token.length, at + token.length + 20))) inner.key = text;
    else if (isNamed || (inner.isSecret && !text.includes(' '))) return `"${GAP}"`;
    else if (/^(name|key|id|field)$/.test(inner.key)) inner.namesSecret = isSecret(text);
    return token;
  });
}

function withoutFieldValue(tag: string, isSecret: IsSecret): string {
  const said = [...tag.matchAll(ATTRIBUTE)].filter(([, name = '']) => /^(type|name|id|autocomplete)$/i.test(name));
  const holdsSecret = said.some(
    ([, , words = '']) => isSecret(words.replace(/["']/g, '')) || /\bcc-|one-time/.test(words),
  );
  return holdsSecret
    ? tag.replace(ATTRIBUTE, (all, name) => (/^(value|content)$/i.test(name) ? `${name}="${GAP}"` : all))
    : tag;
}

/** `fieldNames` are the names of sensitive fields. */
export function redactBody(body: string, url: string, fieldNames?: ReadonlySet<string>): string {
  if (/^[^\s"{<=]+=\S*$/.test(body)) return redactForm(body, url, fieldNames);
  const isSecret: IsSecret = (name) =>
    fieldNames?.has(name) ||
    /^(set-?)?cookies?$/i.test(name) ||
    /password|secret/.test(secrecyOf(name.slice(0, 200)) ?? '');
  if (/^\s*[{[]/.test(body)) return redactText(withoutJsonSecrets(body, isSecret), url);
  const hide = (all: string, start: string, name: string): string => (isSecret(name) ? start + GAP : all);
  const plain = body.replace(FIELD_TAG, (tag) => withoutFieldValue(tag, isSecret));
  return redactText(plain.replace(XML_ELEMENT, hide).replace(FORM_PART, hide), url);
}
