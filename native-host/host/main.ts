// The native host. The browser starts it, and it lives as long as the extension's port.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { extensionCalls } from '../../protocol/calls/extension.ts';
import { hostCalls } from '../../protocol/calls/host.ts';
import { PROTOCOL_VERSION, VERSION } from '../../protocol/model/identity.ts';
import { caller, routes } from '../../protocol/rpc/contract.ts';
import { timed } from '../../protocol/rpc/debug-log.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import { log, logFault } from '../home/log.ts';
import { runDir } from '../home/paths.ts';
import type { CallNote } from '../link/client-calls.ts';
import { type Admit, type Listener, listen } from '../link/listener.ts';
import { nativePeer } from '../link/native-port.ts';
import { admitClient } from './admit.ts';
import { Browser } from './browser.ts';
import { trailRoutes } from './dashboard-routes.ts';
import { gate } from './gate.ts';
import { pausedError } from './policy.ts';
import { watchedTrailRoutes } from './recorder/watched-trail.ts';
import { newRecorder } from './session.ts';
import { followConfig } from './watch-rules.ts';

/** Set for a private browser's host, which lists itself there and serves one client, once. */
const privateDir = process.env.TABSHOT_PRIVATE_DIR;
// The extension starts a new host when one dies. In a private browser that one fails here.
if (privateDir) writeFileSync(join(privateDir, 'claimed'), '', { flag: 'wx' });

let connected: { browser: Browser; listener: Listener } | undefined;

function greeted(): { browser: Browser; listener: Listener } {
  if (!connected) throw new TabshotError('NO_BROWSER', 'The extension has not greeted the host yet.');
  return connected;
}

async function stop(): Promise<void> {
  log('stopped');
  await connected?.listener.close().catch(() => {});
  process.exit(0);
}

let owned = false;
const admit: Admit = async (claim, closed) => {
  const { browser, listener } = greeted();
  if (privateDir) {
    if (owned) throw new TabshotError('NO_BROWSER', 'This private browser belongs to another client.');
    owned = true;
    closed.addEventListener('abort', stop);
    await listener.close();
  }
  return admitClient(browser, claim, closed);
};

const peer = nativePeer(process.stdin, process.stdout, {
  ...trailRoutes,
  ...(privateDir
    ? {}
    : watchedTrailRoutes((id) =>
        newRecorder(greeted().browser, { caller: 'cli' }, { id, agent: '', source: 'watched' }),
      )),
  ...routes(hostCalls, {
    async greet(greeting) {
      if (connected) throw new TabshotError('INVALID_INPUT', 'The extension has greeted the host already.');
      const extension = caller(extensionCalls, {
        call: (name, ...rest) => timed(`asked the extension for ${name}`, peer.call(name, ...rest)),
      });
      const browser = new Browser(extension, greeting, privateDir !== undefined);
      connected = { browser, listener: await listen(privateDir ?? runDir(), greeting.browser, admit) };
      await connected.listener.publish(greeting.state.focusedAt);
      if (!privateDir) followConfig(browser.extension);
      log(`started ${VERSION} for ${greeting.browser.name}`);
      return { host: { version: VERSION, protocol: PROTOCOL_VERSION }, private: browser.isPrivate };
    },
    async updateState(state) {
      const { browser, listener } = greeted();
      browser.state = state;
      if (state.paused) for (const call of browser.running) call.abort(pausedError());
      await listener.publish(state.focusedAt);
    },
    async saveCapture(input, { signal, note }) {
      const call = { name: 'page_screenshot', input: { ...input, save: true }, image: 'none' } as const;
      const serving = { signal, note: (told: CallNote) => typeof told === 'number' && note(told) };
      const { answer } = await gate(greeted().browser, { caller: 'popup' }, call, serving);
      return hostCalls.saveCapture.result.parse(answer);
    },
  }),
});

peer.closed.addEventListener('abort', () => {
  // No client comes any more, and those that are here get the errors of their calls first.
  connected?.listener.close().catch(() => {});
  setTimeout(stop, 20);
});
process.on('SIGTERM', stop).on('SIGINT', stop);
process.on('unhandledRejection', (error) => logFault('unhandled rejection', error));
process.on('uncaughtExceptionMonitor', (error) => logFault('crashed', error));
