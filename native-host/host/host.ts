// The host as a whole: one extension on one side, any number of clients on the other.
import type { Readable, Writable } from 'node:stream';
import { userCalls } from '../../protocol/calls/control.ts';
import { extensionCalls } from '../../protocol/calls/extension.ts';
import { hostCalls } from '../../protocol/calls/host.ts';
import { PROTOCOL_VERSION, VERSION } from '../../protocol/model/identity.ts';
import { caller, routes } from '../../protocol/rpc/contract.ts';
import { timed } from '../../protocol/rpc/debug-log.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import { readConfig } from '../home/config.ts';
import { log, logFault } from '../home/log.ts';
import { runDir } from '../home/paths.ts';
import { setPaused } from '../home/pause.ts';
import type { CallNote } from '../link/client-calls.ts';
import { type Admit, type Listener, listen } from '../link/listener.ts';
import { nativePeer } from '../link/native-port.ts';
import { MAX_SIDE } from '../tools/picture.ts';
import { admitClient } from './admit.ts';
import { refusal } from './blackout/fixed-errors.ts';
import { Browser } from './browser.ts';
import { gate } from './gate.ts';
import { PersonCaptures } from './image/person-captures.ts';
import { watchRulesOf } from './policy.ts';
import { trailRoutes } from './recorder/dashboard-routes.ts';
import { recordingRoutes } from './recorder/recording-routes.ts';
import { newRecorder } from './session.ts';
import { SessionTab } from './session-tab.ts';

/** How long the clients that are connected have to get the errors of their calls, once the extension has gone. */
const LAST_ANSWERS_MS = 20;

export interface HostOptions {
  /** The two directions of the native messaging port. */
  input: Readable;
  output: Writable;
  /** Set for a private browser's host, which lists itself there and serves one client, once. */
  privateDir?: string;
  /** Called when the host has stopped and is no longer listed. */
  exit: () => void;
}

export function startHost({ input, output, privateDir, exit }: HostOptions): { stop: () => Promise<void> } {
  let connected: { browser: Browser; listener: Listener } | undefined;
  let owned = false;
  const personCaptures = new PersonCaptures();

  function greeted(): { browser: Browser; listener: Listener } {
    if (!connected) throw new TabshotError('NO_BROWSER', 'The extension has not greeted the host yet.');
    return connected;
  }

  const unlist = async (): Promise<void> =>
    connected?.listener.close().catch((error) => logFault('the listing stays until it is swept', error));

  async function stop(): Promise<void> {
    await connected?.browser.secrets.signIns.seal();
    log('stopped');
    await unlist();
    exit();
  }

  const admit: Admit = async (client) => {
    const { browser, listener } = greeted();
    if (privateDir && client.keeper) browser.keeper = client.keeper;
    else if (privateDir) {
      if (owned) throw new TabshotError('NO_BROWSER', 'This private browser belongs to another client.');
      owned = true;
      client.closed.addEventListener('abort', stop);
      await listener.close();
    }
    return admitClient(browser, client);
  };

  const peer = nativePeer(input, output, {
    ...trailRoutes,
    ...personCaptures.routes,
    ...recordingRoutes({
      recorderOf: (session) => newRecorder(greeted().browser, session),
      rules: async () => watchRulesOf(await readConfig()),
    }),
    ...routes(userCalls, {
      setPaused: (paused) => greeted().browser.control.setPaused(paused),
      endSession: ({ session }) => greeted().browser.control.endForUser(session),
      dropPick: ({ id }) => greeted().browser.picks.drop([id]),
      addSite: (listed) => greeted().browser.control.addSite(listed),
      removeSite: (listed) => greeted().browser.control.removeSite(listed),
    }),
    ...routes(hostCalls, {
      async greet(greeting) {
        if (connected) throw new TabshotError('INVALID_INPUT', 'The extension has greeted the host already.');
        const extension = caller(extensionCalls, {
          call: (name, ...rest) => timed(`asked the extension for ${name}`, peer.call(name, ...rest)),
        });
        const browser = new Browser(extension, greeting, privateDir !== undefined);
        if (greeting.state.paused) await setPaused(true);
        connected = { browser, listener: await listen(privateDir ?? runDir(), greeting.browser, admit) };
        await connected.listener.publish(greeting.state.focusedAt);
        browser.control.follow(
          peer.closed,
          privateDir ? undefined : (config) => extension.setWatchRules(watchRulesOf(config)),
        );
        log(`started ${VERSION} for ${greeting.browser.name}`);
        return { host: { version: VERSION, protocol: PROTOCOL_VERSION }, private: browser.isPrivate };
      },
      async updateState(state) {
        const { browser, listener } = greeted();
        browser.state = state;
        if (state.paused) await browser.control.setPaused(true);
        await listener.publish(state.focusedAt);
      },
      async draftPick({ tab, ref }, { signal }) {
        const { picks, secrets } = greeted().browser;
        if (secrets.blackout) throw refusal('READ_REFUSED');
        return picks.draft(tab, ref, await readConfig(), signal);
      },
      keepPick: ({ id, note }) => greeted().browser.picks.keep(id, note),
      async saveCapture(input, { signal, note }) {
        const call = {
          name: 'page_screenshot',
          input: { ...input, save: true, maxLongSide: MAX_SIDE },
          image: 'none',
        } as const;
        const serving = { signal, note: (told: CallNote) => typeof told === 'number' && note(told) };
        const { browser } = greeted();
        const session = { caller: 'popup', tab: new SessionTab(browser.extension) } as const;
        const { answer } = await gate(browser, session, call, serving);
        const saved = hostCalls.saveCapture.result.parse(answer);
        personCaptures.paths.add(saved.savedTo);
        return saved;
      },
    }),
  });

  peer.closed.addEventListener('abort', () => {
    void unlist();
    setTimeout(stop, LAST_ANSWERS_MS);
  });
  return { stop };
}
