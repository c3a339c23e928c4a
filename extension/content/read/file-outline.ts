// The snapshot of a document that is a file in one of the browser's viewers, where the DOM is not what shows.
import type { Line } from '../../../protocol/model/outline.ts';
import { inLines, lineOfText } from './text-run.ts';

const RENDERED_NAMESPACES = ['http://www.w3.org/1999/xhtml', 'http://www.w3.org/2000/svg'];

/** Firefox shows XML without a style sheet as its source, in a shadow tree that no extension can read. */
function isXmlSource(): boolean {
  const root = document.documentElement;
  if (RENDERED_NAMESPACES.includes(root.namespaceURI ?? '')) return false;
  const hasStyleSheet = [...document.childNodes].some(({ nodeName }) => nodeName === 'xml-stylesheet');
  return !hasStyleSheet && !RENDERED_NAMESPACES.some((space) => root.getElementsByTagNameNS(space, '*').length > 0);
}

/** Undefined for any document whose DOM is what shows. */
export function outlineOfFile(maxChars: number): Line[] | undefined {
  if (document.contentType === 'application/pdf') {
    return [{ depth: 0, text: '(a PDF, whose text the browser keeps from extensions; page_screenshot shows it)' }];
  }
  const image = document.contentType.startsWith('image/') && document.body?.querySelector('img');
  if (image) {
    const size = `${image.naturalWidth} by ${image.naturalHeight} pixels`;
    return [{ depth: 0, text: `(an image file of ${size}; page_screenshot shows it)` }];
  }
  if (!isXmlSource()) return undefined;
  const source = new XMLSerializer().serializeToString(document).replace(/\s+/g, ' ');
  return inLines(source.slice(0, maxChars)).map((words) => ({ depth: 0, text: lineOfText(words) }));
}
