// The ways in which a site may repeat a value. The shop's echo mode uses them, and tests search for them.
// This runs in Node and in the shop's pages.
const base64 = (text) => btoa(String.fromCharCode(...new TextEncoder().encode(text)));
const groups = (value) => value.replace(/\s/g, '').match(/.{1,4}/gsu) ?? [];
const eachCharacter = (spell) => (value) => [...value].map((char) => spell(char.codePointAt(0))).join('');
const ENTITIES = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": '#39', ä: 'auml', é: 'eacute', ß: 'szlig' };

export const escapeHtml = (text) => text.replace(/[&<>"'äéß]/g, (char) => `&${ENTITIES[char]};`);

export const SPELLINGS = {
  plain: (value) => value,
  upper: (value) => value.toUpperCase(),
  lower: (value) => value.toLowerCase(),
  decomposed: (value) => value.normalize('NFD'),
  collapsed: (value) => value.replace(/\s/g, ''),
  grouped: (value) => groups(value).join(' '),
  dashed: (value) => (/^[\p{L}\d\s]+$/u.test(value) ? groups(value).join('-') : value),
  url: encodeURIComponent,
  urlTwice: (value) => encodeURIComponent(encodeURIComponent(value)),
  form: (value) => new URLSearchParams({ v: value }).toString().slice(2),
  json: (value) => JSON.stringify(value).slice(1, -1),
  jsonAscii: (value) => value.replace(/[^a-z]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  jsonInUrl: (value) => encodeURIComponent(JSON.stringify(value).slice(1, -1)),
  html: escapeHtml,
  htmlDecimal: eachCharacter((point) => `&#${point};`),
  htmlHex: eachCharacter((point) => `&#x${point.toString(16)};`),
  base64,
  base64Shifted: (value) => base64(`:${value}!`),
  base64ShiftedTwice: (value) => base64(`u:${value}`),
  base64Url: (value) => base64(value).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', ''),
  base64InUrl: (value) => encodeURIComponent(base64(value)),
};

export const spellingsOf = (value) => [...new Set(Object.values(SPELLINGS).map((spell) => spell(value)))];
