// Keys as commands of the DevTools protocol. They carry no native key code, so Chrome gives them to the page alone:
// its own shortcuts and its autofill list never hear of them.

import {
  type Keystroke,
  MODIFIER_NAMES,
  MODIFIERS,
  type Modifier,
  plainKeystroke,
  typesCharacter,
} from '../../../../../protocol/model/keys.ts';
import type { ParamsOf } from '../protocol.ts';
import type { Commands } from './commands.ts';

const MODIFIER_BITS = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };
type KeyEventType = ParamsOf<'Input.dispatchKeyEvent'>['type'];

/** On macOS these belong to the menu bar, which real keys here never reach. Either modifier works on every system. */
const EDITING_COMMANDS: Record<string, string> = { a: 'selectAll', c: 'copy', x: 'cut', z: 'undo', Z: 'redo' };

function commandsOf({ key, ctrlKey, metaKey, altKey, shiftKey }: Keystroke): string[] {
  const command = (ctrlKey || metaKey) && !altKey && EDITING_COMMANDS[shiftKey ? key : key.toLowerCase()];
  return command ? [command] : [];
}

function textOf(stroke: Keystroke): string | undefined {
  if (typesCharacter(stroke)) return stroke.key;
  return stroke.key === 'Enter' && !stroke.ctrlKey && !stroke.metaKey && !stroke.altKey ? '\r' : undefined;
}

export const modifierBits = (held: Modifier[]): number => held.reduce((bits, name) => bits | MODIFIER_BITS[name], 0);

const sendKey = (
  { send }: Commands,
  type: KeyEventType,
  { key, code, keyCode }: Keystroke,
  held: Modifier[],
  effect = {},
): Promise<unknown> =>
  send('Input.dispatchKeyEvent', {
    type,
    key,
    code,
    ...effect,
    windowsVirtualKeyCode: keyCode,
    location: key in MODIFIERS ? 1 : 0,
    modifiers: modifierBits(held),
  });

const pressModifiers = (commands: Commands, held: Modifier[]): Promise<unknown>[] =>
  held.map((name, at) => sendKey(commands, 'rawKeyDown', plainKeystroke(name), held.slice(0, at + 1)));

const releaseModifiers = (commands: Commands, held: Modifier[]): Promise<unknown>[] =>
  held.toReversed().map((name, at) => sendKey(commands, 'keyUp', plainKeystroke(name), held.slice(0, -at - 1)));

export async function whileHeld(commands: Commands, held: Modifier[], work: () => Promise<unknown>): Promise<void> {
  await Promise.all([...pressModifiers(commands, held), work()]).finally(() =>
    Promise.all(releaseModifiers(commands, held)),
  );
}

/** Presses the modifiers and the key, and lets them go. Chrome keeps the order, so no event waits for the one before. */
export async function sendKeystroke(commands: Commands, stroke: Keystroke): Promise<void> {
  const held = MODIFIER_NAMES.filter((name) => stroke[MODIFIERS[name]]);
  const around = held.filter((name) => name !== stroke.key);
  const text = textOf(stroke);
  await Promise.all([
    ...pressModifiers(commands, around),
    sendKey(commands, text ? 'keyDown' : 'rawKeyDown', stroke, held, { text, commands: commandsOf(stroke) }),
    sendKey(commands, 'keyUp', stroke, around),
    ...releaseModifiers(commands, around),
  ]);
}
