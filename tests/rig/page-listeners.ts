// Lists the event listeners of all worlds in a tab's documents, and the extension's observers. A page cannot see either.

import { CHROME_EXTENSION_ID } from '../../protocol/model/identity.ts';
import { framesOf } from './frames.ts';

/** Runs in a browser: one line for each thing that `attachedTo` finds on a target of the window. */
function listAttached(window, attachedTo) {
  const { document, navigation, visualViewport } = window;
  const targets = Object.entries({ window, document, navigation, visualViewport }).filter(([, target]) => target);
  for (const [, root] of targets) {
    if (!root.nodeType || root.nodeType === root.ELEMENT_NODE) continue;
    for (const element of root.querySelectorAll('*')) {
      targets.push([`<${element.localName}>`, element]);
      if (element.shadowRoot) targets.push([`the shadow root of <${element.localName}>`, element.shadowRoot]);
    }
  }
  return targets.flatMap(([name, target]) => attachedTo(target).map((what) => `${document.title}: ${what} on ${name}`));
}

/** Runs in the extension's world. No browser tells what is observed, so this keeps count. */
function countObservers() {
  const observed = new Map();
  globalThis.observersOf = (target) =>
    [...observed].filter(([, targets]) => targets.has(target)).map(([observer]) => observer.constructor.name);
  for (const { prototype } of [MutationObserver, IntersectionObserver, ResizeObserver]) {
    const { observe, unobserve, disconnect } = prototype;
    prototype.observe = function (target, options) {
      observed.set(this, (observed.get(this) ?? new Set()).add(target));
      observe.call(this, target, options);
    };
    prototype.disconnect = function () {
      observed.delete(this);
      disconnect.call(this);
    };
    if (!unobserve) continue;
    prototype.unobserve = function (target) {
      observed.get(this)?.delete(target);
      unobserve.call(this, target);
    };
  }
}

/** The console's `getEventListeners` tells only of the world that it is called in. */
const LIST_IN_CHROME = `(${listAttached})(window, (target) =>
  Object.values(getEventListeners(target)).flat().map(({ type }) => type + ' listener'))`;

async function inChrome(page) {
  const worlds = [];
  // A frame of another site is a target of its own.
  for (const client of new Set((await framesOf(page)).map((frame) => frame.client))) {
    const { targetInfo } = await client.send('Target.getTargetInfo');
    const session = await client.connection().createSession(targetInfo);
    session.on('Runtime.executionContextCreated', ({ context: { id, origin, auxData } }) => {
      if (auxData.isDefault || origin.includes(CHROME_EXTENSION_ID)) worlds.push({ session, contextId: id });
    });
    await session.send('Runtime.enable');
  }
  async function listIn({ session, contextId }) {
    const how = { expression: LIST_IN_CHROME, contextId, includeCommandLineAPI: true, returnByValue: true };
    const { result, exceptionDetails } = await session.send('Runtime.evaluate', how);
    if (exceptionDetails) throw new Error(result.description);
    return result.value;
  }
  return async () => (await Promise.all(worlds.map(listIn))).flat();
}

/** Runs with the browser's rights. Firefox's own listeners are in the system group, or are native and have no object. */
function listenersInFirefox(target) {
  return Services.els
    .getListenerInfoFor(target)
    .filter(({ inSystemEventGroup, listenerObject }) => listenerObject && !inSystemEventGroup)
    .map(({ type }) => `${type} listener`);
}

/** Runs in Firefox's own window: has the process of each document in the tab at `url` call `list` with its window. */
async function askProcesses(url, list) {
  const { browsingContext } = gBrowser.browsers.find(({ currentURI }) => currentURI.spec === url);
  const processes = Array.from({ length: Services.ppmm.childCount }, (_, index) => Services.ppmm.getChildAt(index));
  const ask = ({ id, currentWindowGlobal }) =>
    new Promise((resolve) => {
      const process = processes.find(({ osPid }) => osPid === currentWindowGlobal.osPid);
      const name = `listed-${crypto.randomUUID()}`;
      process.addMessageListener(name, function hear({ data }) {
        process.removeMessageListener(name, hear);
        resolve(data);
      });
      const script = `sendAsyncMessage('${name}', (${list})(BrowsingContext.get(${id}).window))`;
      process.loadProcessScript(`data:text/javascript,${encodeURIComponent(script)}`, false);
    });
  return JSON.stringify((await Promise.all(browsingContext.getAllBrowsingContextsInSubtree().map(ask))).flat());
}

function inFirefox(page, user) {
  const list = `(window) => (${listAttached})(window, ${listenersInFirefox})`;
  const script = `(${askProcesses})(${JSON.stringify(page.url())}, ${JSON.stringify(list)})`;
  return async () => JSON.parse(await user.inBrowserWindow(script));
}

/**
 * Gives a function that lists them, in lines such as "Title: click listener on window". Call this before tabshot
 * comes into the tab. `page` is the tab in puppeteer, and `extensionPage` is any open page of the extension.
 */
export async function listenersOf({ user, page, tab, extensionPage }) {
  async function inExtensionWorld(func) {
    const injection = `{ target: { tabId: ${tab}, allFrames: true }, func: ${func} }`;
    const frames = await extensionPage.evaluate(`chrome.scripting.executeScript(${injection})`);
    return frames.flatMap(({ result }) => result);
  }
  // This also makes the extension's world, which Chrome's protocol can name only from then on.
  await inExtensionWorld(countObservers);
  const listeners = await (user.name === 'chrome' ? inChrome(page) : inFirefox(page, user));
  const observers = () => inExtensionWorld(`() => (${listAttached})(window, globalThis.observersOf)`);
  return async () => [...(await listeners()), ...(await observers())];
}
