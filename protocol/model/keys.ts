export interface Keystroke {
  key: string;
  code: string;
  keyCode: number;
  ctrlKey: boolean;
  shiftKey: boolean;
  altKey: boolean;
  metaKey: boolean;
}

export const MODIFIERS = { Control: 'ctrlKey', Shift: 'shiftKey', Alt: 'altKey', Meta: 'metaKey' } as const;

export const MODIFIER_NAMES = ['Control', 'Shift', 'Alt', 'Meta'] as const;
export type Modifier = keyof typeof MODIFIERS;

const KEY_CODES = new Map<string, number>([
  ...Object.entries({ Backspace: 8, Tab: 9, Enter: 13, Shift: 16, Control: 17, Alt: 18, Escape: 27, Meta: 91 }),
  ...Object.entries({ PageUp: 33, PageDown: 34, End: 35, Home: 36, Insert: 45, Delete: 46 }),
  ...Object.entries({ ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40 }),
  ...Array.from({ length: 12 }, (_, i): [string, number] => [`F${i + 1}`, 112 + i]),
]);

const NAMES = new Map<string, string>([
  ...[...KEY_CODES.keys()].map((name): [string, string] => [name.toLowerCase(), name]),
  ...Object.entries({ space: ' ', esc: 'Escape', return: 'Enter', del: 'Delete' }),
  ...Object.entries({ ctrl: 'Control', cmd: 'Meta', command: 'Meta', option: 'Alt' }),
  ...Object.entries({ left: 'ArrowLeft', up: 'ArrowUp', right: 'ArrowRight', down: 'ArrowDown' }),
]);

export const isCharacter = (key: string): boolean => [...key].length === 1;

/** Whether the keystroke puts its character into a field. */
export const typesCharacter = ({ key, ctrlKey, altKey, metaKey }: Keystroke): boolean =>
  isCharacter(key) && !ctrlKey && !altKey && !metaKey;

/** Of a US keyboard: the characters without and with Shift, the key's code and its number. */
const SYMBOL_KEYS: [string, string, number][] = [
  [';:', 'Semicolon', 186],
  ['=+', 'Equal', 187],
  [',<', 'Comma', 188],
  ['-_', 'Minus', 189],
  ['.>', 'Period', 190],
  ['/?', 'Slash', 191],
  ['`~', 'Backquote', 192],
  ['[{', 'BracketLeft', 219],
  ['\\|', 'Backslash', 220],
  [']}', 'BracketRight', 221],
  [`'"`, 'Quote', 222],
  ...[...')!@#$%^&*('].map((symbol, digit): [string, string, number] => [symbol, `Digit${digit}`, 48 + digit]),
];

const isChord = ({ key, ctrlKey, metaKey }: Keystroke, keys: RegExp): boolean => (ctrlKey || metaKey) && keys.test(key);

/** Whether the keystroke pastes, on any system. */
export const pastes = (stroke: Keystroke): boolean =>
  isChord(stroke, /^v$/i) || (stroke.shiftKey && stroke.key === 'Insert');

/** Whether the keystroke copies or cuts, on any system. */
export const copiesSelection = (stroke: Keystroke): boolean =>
  isChord(stroke, /^(c|x|Insert)$/i) || (stroke.shiftKey && stroke.key === 'Delete');

function placeOf(key: string): Pick<Keystroke, 'code' | 'keyCode'> {
  const upper = key.toUpperCase();
  if (key === ' ') return { code: 'Space', keyCode: 32 };
  if (/^[a-z]$/i.test(key)) return { code: `Key${upper}`, keyCode: upper.charCodeAt(0) };
  if (/^\d$/.test(key)) return { code: `Digit${key}`, keyCode: key.charCodeAt(0) };
  if (isCharacter(key)) {
    const [, code = '', keyCode = 0] = SYMBOL_KEYS.find(([symbols]) => symbols.includes(key)) ?? [];
    return { code, keyCode };
  }
  return { code: key in MODIFIERS ? `${key}Left` : key, keyCode: KEY_CODES.get(key) ?? 0 };
}

export function plainKeystroke(key: string): Keystroke {
  return { key, ...placeOf(key), ctrlKey: false, shiftKey: false, altKey: false, metaKey: false };
}

/** Reads "Enter", "a" or "Control+Shift+ArrowLeft". Undefined when it names no key. */
export function parseKeystroke(text: string): Keystroke | undefined {
  const parts = text.split(/\+(?!$)/).map((part) => (isCharacter(part) ? part : NAMES.get(part.toLowerCase())));
  const key = parts.pop();
  if (!key || !parts.every((part) => part && part in MODIFIERS)) return undefined;
  const stroke = plainKeystroke(parts.includes('Shift') && /^[a-z]$/.test(key) ? key.toUpperCase() : key);
  for (const [name, flag] of Object.entries(MODIFIERS)) stroke[flag] = name === key || parts.includes(name);
  return stroke;
}
