import { TabshotError } from '../../../protocol/rpc/errors.ts';

/** Differs from document to document, so a ref from another frame or an earlier page never names an element here. */
export const DOCUMENT_ID = Array.from(crypto.getRandomValues(new Uint8Array(4)), (byte) =>
  String.fromCharCode(97 + (byte % 26)),
).join('');

const refs = new WeakMap<Element, string>();
const elements = new Map<string, WeakRef<Element>>();
const collected = new FinalizationRegistry<string>((ref) => elements.get(ref)?.deref() || elements.delete(ref));
let count = 0;

/** Refs that differ only in their version name one element, as it was at different times (read/identity.ts). */
const VERSION = /(?<=\d)v(\d+)$/;

export const versionOfRef = (ref: string): number => Number(VERSION.exec(ref)?.[1] ?? 0);

export const withoutVersion = (ref: string): string => ref.replace(VERSION, '');

/** Takes the ref from any element that had it. */
export function giveRef(ref: string, element: Element): void {
  const earlier = elements.get(ref)?.deref();
  if (earlier) refs.delete(earlier);
  refs.set(element, ref);
  elements.set(ref, new WeakRef(element));
  collected.register(element, ref);
}

export function refOf(element: Element, version = 0): string {
  let ref = refs.get(element);
  if (!ref) {
    ref = `${DOCUMENT_ID}${++count}`;
    giveRef(ref, element);
  }
  return version ? `${ref}v${version}` : ref;
}

export function lookUp(ref: string): Element | undefined {
  const element = elements.get(withoutVersion(ref))?.deref();
  return element?.isConnected ? element : undefined;
}

export function elementOf(ref: string): Element {
  const element = lookUp(ref);
  if (!element) throw new TabshotError('TARGET_NOT_FOUND', 'The page removed the element during the call. Try again.');
  return element;
}
