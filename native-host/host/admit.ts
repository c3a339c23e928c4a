import { releaseMismatch } from '../../protocol/calls/releases.ts';
import { PROTOCOL_VERSION, VERSION } from '../../protocol/model/identity.ts';
import { redactMessage } from '../../protocol/redact/redactor.ts';
import { failureOf, TabshotError } from '../../protocol/rpc/errors.ts';
import { isPaused } from '../home/pause.ts';
import type { Admitted, Client } from '../link/listener.ts';
import { forgetKeychainAnswer } from '../vault/key.ts';
import type { Browser } from './browser.ts';
import { TabMemories } from './changes/tab-memory.ts';
import { Emulations } from './emulations.ts';
import { gate } from './gate.ts';
import { LastPictures } from './image/last-pictures.ts';
import { openSession } from './session.ts';
import { PartMarks } from './snapshots.ts';

/** A warning, like an error, may quote an address that the page or the browser named. */
function withPublicWarnings(answer: Record<string, unknown>): Record<string, unknown> {
  const { warnings } = answer;
  return Array.isArray(warnings) ? { ...answer, warnings: warnings.map((text) => redactMessage(`${text}`)) } : answer;
}

/** Gives a client that has proved itself its session, and the gate as its only way in. */
export async function admitClient(browser: Browser, client: Client): Promise<Admitted> {
  const { claim, closed } = client;
  const { extension, run } = browser.greeting;
  const session = await openSession(browser, extension.protocol === PROTOCOL_VERSION ? claim : undefined);
  session.emulations = new Emulations(browser, client, session.controlled.calls);
  if (claim) session.lastPictures = new LastPictures();
  if (claim) session.memories = new TabMemories();
  session.controlled.tellEnded = client.tellEnded;
  session.partMarks = new PartMarks();
  closed.addEventListener('abort', () => {
    void session.recorder?.flush();
    forgetKeychainAnswer();
    browser.control.end(session.controlled, new TabshotError('CANCELLED', 'The client has gone.'));
  });
  return {
    status: {
      browser: browser.greeting.browser,
      run,
      state: { ...browser.state, paused: isPaused() },
      hostVersion: VERSION,
      extensionVersion: extension.version,
      mismatch: releaseMismatch({ version: VERSION, protocol: PROTOCOL_VERSION }, extension),
      tab: session.tab.id,
    },
    followDebugLog: browser.debugLog.follow,
    restoreSignIn: ({ token }) => browser.secrets.signIns.restore(token),
    sealSignIns: () => browser.secrets.signIns.seal(),
    leave: async () => session.recorder?.flush(),
    async tool(call, serving) {
      const { answer, picture } = await gate(browser, session, call, serving).catch((error) => {
        const { code, message } = failureOf(error);
        throw new TabshotError(code, redactMessage(message));
      });
      const wanted = call.image === 'none' ? undefined : picture;
      return {
        answer: withPublicWarnings({ ...answer }),
        image: wanted && { data: wanted.bytes.toString('base64'), mimeType: `image/${wanted.format}` },
        tab: session.tab.id,
        ownTabs: [...session.tab.own],
        emulations: session.emulations?.all,
      };
    },
  };
}
