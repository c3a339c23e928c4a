import { ancestorsOf } from '../dom/tree.ts';
import { hasIdentity, identifier } from '../read/identity.ts';

/** Gives a function that finds the field that the page has drawn anew in this one's place, once this one has gone. */
export function watchSuccessor(field: Element): () => Element | undefined {
  const identity = identifier()(field);
  const alikeIn = (box: Element): Element[] => [...(box.shadowRoot ?? box).querySelectorAll(field.localName)];
  const boxes = [...ancestorsOf(field)].map((box) => ({ box, place: alikeIn(box).indexOf(field) }));
  return () => {
    const kept = boxes.find(({ box }) => box.isConnected);
    const next = kept && alikeIn(kept.box)[kept.place];
    return next && hasIdentity(next, identity) ? next : undefined;
  };
}
