const XHTML = 'http://www.w3.org/1999/xhtml';

/**
 * Adds a box to `parent` that is above dialogs and popovers. In a closed root the page's styles do not reach the box,
 * and a capture does not take it for pinned content. Removing `host` takes it away.
 */
export function addTopLayer(parent: Element, css: string): { host: HTMLElement; layer: HTMLElement } {
  const host = document.createElementNS(XHTML, 'span');
  const layer = document.createElementNS(XHTML, 'div');
  host.style.cssText = 'all:initial!important;display:contents!important';
  layer.style.cssText = `all:initial;position:fixed;${css}`;
  layer.popover = 'manual';
  host.attachShadow({ mode: 'closed' }).append(layer);
  parent.append(host);
  layer.showPopover();
  return { host, layer };
}
