import type { InspectCalls } from '../../messages/inspect-calls.ts';
import { elementOf } from '../dom/refs.ts';
import { findHidden } from '../read/find.ts';
import { inspect } from './inspect.ts';
import { rootsAround, Sheets, sheetsIn } from './sheets.ts';

export const inspectCalls: InspectCalls = {
  findHidden,
  closedSheets({ ref, copies }) {
    const sheets = new Sheets(copies);
    for (const sheet of [...rootsAround([elementOf(ref)])].flatMap(sheetsIn)) sheets.visit(sheet);
    return [...sheets.closed];
  },
  inspect: ({ ref, properties, copies }) => inspect(elementOf(ref), properties, new Sheets(copies)),
};
