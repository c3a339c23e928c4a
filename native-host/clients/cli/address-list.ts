// `--from LIST`: one address to a line, as an editor, a shell or a spreadsheet saves it.
import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { dsvFormat } from 'd3-dsv';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import { errnoOf } from '../../home/files.ts';
import { isPath } from './address.ts';

export interface ListedAddress {
  text: string;
  /** Where it stands, for messages. */
  place?: string;
  /** Why the line cannot be used. */
  fault?: string;
}

const BYTE_ORDER_MARKS: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };
const HEADING = /^(urls?|address(es)?|links?)$/i;
/** Excel's first line in some files. */
const SEPARATOR_HINT = /^sep=.?$/;

async function readText(list: string): Promise<string> {
  try {
    const bytes = await (list === '-' ? buffer(process.stdin) : readFile(list));
    return new TextDecoder(BYTE_ORDER_MARKS[bytes.toString('hex', 0, 2)] ?? 'utf-8', { fatal: true }).decode(bytes);
  } catch (error) {
    const code = errnoOf(error);
    let fault = code === 'ENOENT' ? 'does not exist' : `cannot be read (${code})`;
    if (error instanceof TypeError) fault = 'is not UTF-8 text. Save it as plain text or CSV in UTF-8';
    throw new TabshotError('INVALID_INPUT', `The list ${list} ${fault}.`);
  }
}

function entryOf(line: string, isTable: boolean): Omit<ListedAddress, 'place'> {
  // A spreadsheet writes the separators of empty columns, and quotes a cell that has one.
  const cell = line.replace(/^[\s,;]+|[\s,;]+$/g, '');
  const quoted = /^"((?:[^"]|"")*)"$/.exec(cell)?.[1];
  if (quoted !== undefined) return { text: quoted.replaceAll('""', '"').trim() };
  const hasColumns = isTable ? /[\t,;]/.test(cell) : /^"|\t/.test(cell);
  if (hasColumns)
    return { text: cell, fault: 'The line has several columns. Keep only the addresses, or head their column "URL".' };
  // A browser would take the words after an address for a part of it.
  if (/\s/.test(cell) && !isPath(cell)) {
    return { text: cell, fault: 'The line has more than an address. Write a space in an address as %20.' };
  }
  return { text: cell };
}

/** The column under a heading such as "URL", when the text is a table whose first line has one. */
function addressColumn(text: string): Omit<ListedAddress, 'place'>[] | undefined {
  const separator = /^[^\r\n]*?([\t,;])/.exec(text)?.[1];
  if (!separator) return undefined;
  const rows = dsvFormat(separator).parseRows(text);
  const column = rows[0]?.findIndex((cell) => HEADING.test(cell.trim())) ?? -1;
  return column < 0 ? undefined : rows.map((row) => ({ text: row[column]?.trim() ?? '' }));
}

/** Leaves out blank lines, comments that start with #, and a column's heading. */
export async function readAddressList(list: string): Promise<ListedAddress[]> {
  const content = await readText(list);
  const lines =
    addressColumn(content) ?? content.split(/\r\n?|\n/).map((line) => entryOf(line, /\.[ct]sv$/i.test(list)));
  const entries = lines
    .map((entry, index) => ({ ...entry, place: `${list}, line ${index + 1}` }))
    .filter(({ text }) => text && !text.startsWith('#') && !HEADING.test(text) && !SEPARATOR_HINT.test(text));
  if (!entries.length)
    throw new TabshotError('INVALID_INPUT', `The list ${list} is empty. Write one address to a line.`);
  return entries;
}
