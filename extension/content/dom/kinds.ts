// In Firefox, `instanceof` on a page's node takes as long as reading fifty of its properties. A snapshot asks these often.

export const isText = (node: Node): node is Text => node.nodeType === 3 || node.nodeType === 4;

export const isElement = (node: Node): node is Element => node.nodeType === 1;

export const hasTag = <Tag extends keyof HTMLElementTagNameMap>(
  element: Element,
  tag: Tag,
): element is HTMLElementTagNameMap[Tag] => element.localName === tag && element instanceof HTMLElement;
