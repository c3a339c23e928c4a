// The document's end of its port to the background (background/tab/documents.ts). While it has one, the script follows
// the page between jobs. When the last has closed, nothing of tabshot is left in the page.
import type { Runtime } from 'webextension-polyfill';
import { ignoring } from '../../protocol/rpc/debug-log.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import type { Routes, Serving } from '../../protocol/rpc/peer.ts';
import { type CallInJob, type PageReports, pageChanged } from '../messages/page-calls.ts';
import { shortUrl } from '../messages/page-events/short-url.ts';
import { type PortPeer, portPeer } from '../messages/port-peer.ts';
import { pageCalls } from './calls.ts';
import { listenForBlur, stopListeningForBlur } from './dom/mute-blur.ts';
import { forgetPicture } from './dom/picture-watch.ts';
import { DOCUMENT_ID } from './dom/refs.ts';
import { noteChange } from './dom/wait-for-paint.ts';
import { endGestureWatch } from './guards/gestures.ts';
import { commitEdit, noteBlur } from './input/focus.ts';
import { endHoverStyles } from './input/hover-styles.ts';
import { stopWatchingChanges } from './read/change-watch.ts';
import { stopWatchingFields } from './sensitive/sensitive-fields.ts';
import { noteTyping, sensitiveValues } from './sensitive/sensitive-values.ts';
import { forgetRest, noteAction } from './settle/last-rest.ts';

/** A document has two when the background could not be sure that the first was to this one. */
const ports = new Set<PortPeer>();
let listening = new AbortController();

function report<Name extends keyof PageReports>(name: Name, params: Parameters<PageReports[Name]>[0]): void {
  const port = [...ports].at(-1);
  port?.peer.call(name, params).catch(ignoring('the session has ended'));
  port?.flush();
}

const reportInput = ({ isTrusted }: Event): void => void (isTrusted && report('realInput', Date.now()));

/**
 * Hears also a link that a script has made and never put into the page. The browser does not say which tab a download
 * is from, and is silent if it holds one back.
 */
function reportDownloadLink({ isTrusted, downloadRequest: filename, destination }: NavigateEvent): void {
  if (isTrusted && filename !== null) report('downloadLink', { url: shortUrl(destination.url), filename });
}

function reportSecrets(): void {
  report('secrets', { documentId: DOCUMENT_ID, values: sensitiveValues() });
}

const hearTyping = (event: Event): void => void (noteTyping(event) === 'sensitive' && reportSecrets());

/** A page that goes into the back-forward cache must go as it was found. */
function leave({ isTrusted }: Event): void {
  if (isTrusted) for (const { disconnect } of ports) disconnect();
}

/** Each job calls it again, as `document.open()` takes all listeners away. Those that are there stay in their place. */
function listen(): void {
  const { signal } = listening;
  const on = (types: string[], listener: (event: Event) => void): void => {
    for (const type of types) addEventListener(type, listener, { capture: true, passive: true, signal });
  };
  listenForBlur();
  on(['scroll', 'input'], noteChange);
  on(['input'], hearTyping);
  on(['submit'], reportSecrets);
  on(['blur'], noteBlur);
  on(['scroll'], forgetRest);
  on(['input', 'click', 'keydown', 'hashchange'], noteAction);
  on(['pointerdown', 'keydown'], reportInput);
  on(['pagehide'], leave);
  // Firefox has `navigation` from version 147.
  window.navigation?.addEventListener('navigate', reportDownloadLink, { signal });
}

function leavePageAsFound(): void {
  // Nothing would hear the user leave the field.
  commitEdit();
  listening.abort();
  listening = new AbortController();
  stopListeningForBlur();
  stopWatchingFields();
  stopWatchingChanges();
  endGestureWatch();
  endHoverStyles();
  // What happens from now on goes unheard.
  forgetPicture();
  forgetRest();
}

export function servePort(connected: Runtime.Port): void {
  const openings = new Map<number, { calls: Routes; life: AbortController }>();
  function inJob({ opening, name, params }: CallInJob, serving: Serving): unknown {
    if (name === 'endJob') {
      openings.get(opening)?.life.abort();
      return void openings.delete(opening);
    }
    if (name === 'beginJob') {
      const life = new AbortController();
      // The background sends each call the parameters that its type asks for.
      openings.set(opening, { life, calls: pageCalls(life.signal) as unknown as Routes });
      listen();
    }
    const call = openings.get(opening)?.calls[name];
    if (!call) throw pageChanged();
    return call(params, serving);
  }

  const lost = (): TabshotError => new TabshotError('CANCELLED', 'The session has ended.');
  const port = portPeer(connected, lost, { inJob } as unknown as Routes);
  // The page may have scrolled or been typed in just now, while nothing listened.
  if (ports.size === 0) noteChange();
  ports.add(port);
  if ([...document.getElementsByTagName('input')].some(({ value }) => value)) reportSecrets();
  listen();
  port.peer.closed.addEventListener('abort', () => {
    for (const { life } of openings.values()) life.abort();
    ports.delete(port);
    if (ports.size === 0) leavePageAsFound();
  });
}
