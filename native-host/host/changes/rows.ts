// A snapshot's lines as an answer has them, and as they are compared.

import type { Line } from '../../../protocol/model/outline.ts';
import { MAX_LINK_CHARS, QUOTED } from '../../../protocol/model/snapshot.ts';
import { redactAddress } from '../../../protocol/redact/redactor.ts';

export interface SnapshotRow {
  depth: number;
  text: string;
  /** The text without its address and without what is no content: the ref, the focus, a cover and a value. */
  words: string;
  /** Rows with the same key count as the same. */
  key: string;
  ref?: string;
  isFocused: boolean;
}

/** A mark, or else a quoted text, in which the same letters are no mark. */
const MARK = new RegExp(` \\[(ref=\\w+|focused|covered|value=${QUOTED.source})\\]|${QUOTED.source}`, 'g');

export function textWithAddress({ text, url }: Line, pageUrl: string): string {
  const link = url && redactAddress(url, pageUrl);
  const address = link && link.length > MAX_LINK_CHARS ? `${link.slice(0, MAX_LINK_CHARS)}…` : link;
  return address ? `${text} [url=${address}]` : text;
}

export function rowsOf(lines: Line[], pageUrl: string): SnapshotRow[] {
  return lines
    .filter(({ text }) => !text.startsWith('value "'))
    .map((line) => {
      const marks: string[] = [];
      const words = line.text.replace(MARK, (match, mark?: string) => (mark && marks.push(mark) ? '' : match));
      const text = textWithAddress(line, pageUrl);
      const ref = marks.find((mark) => mark.startsWith('ref='));
      return {
        depth: line.depth,
        text,
        words,
        key: words + text.slice(line.text.length),
        ref,
        isFocused: marks.includes('focused'),
      };
    });
}
