// Keys as commands of the DevTools protocol. They carry no native key code, so Chrome gives them to the page alone:
// its own shortcuts and its autofill list never hear of them.

import { type Keystroke, MODIFIERS, plainKeystroke, typesCharacter } from '../../../../../protocol/model/keys.ts';
import type { ParamsOf } from '../protocol.ts';
import type { Commands } from './commands.ts';

const MODIFIER_BITS = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };
type KeyEventType = ParamsOf<'Input.dispatchKeyEvent'>['type'];
type Modifier = keyof typeof MODIFIERS;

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

/** Presses the modifiers and the key, and lets them go. Chrome keeps the order, so no event waits for the one before. */
export async function sendKeystroke({ send }: Commands, stroke: Keystroke): Promise<void> {
  const names: Modifier[] = ['Control', 'Shift', 'Alt', 'Meta'];
  const held = names.filter((name) => stroke[MODIFIERS[name]]);
  const event = (
    type: KeyEventType,
    { key, code, keyCode }: Keystroke,
    down: Modifier[],
    effect = {},
  ): Promise<unknown> =>
    send('Input.dispatchKeyEvent', {
      type,
      key,
      code,
      ...effect,
      windowsVirtualKeyCode: keyCode,
      location: key in MODIFIERS ? 1 : 0,
      modifiers: down.reduce((bits, name) => bits + MODIFIER_BITS[name], 0),
    });
  const around = held.filter((name) => name !== stroke.key);
  const text = textOf(stroke);
  await Promise.all([
    ...around.map((name, at) => event('rawKeyDown', plainKeystroke(name), around.slice(0, at + 1))),
    event(text ? 'keyDown' : 'rawKeyDown', stroke, held, { text, commands: commandsOf(stroke) }),
    event('keyUp', stroke, around),
    ...around.toReversed().map((name, at) => event('keyUp', plainKeystroke(name), around.slice(0, -at - 1))),
  ]);
}
