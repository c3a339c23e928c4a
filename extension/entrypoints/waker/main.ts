import browser from 'webextension-polyfill';
import { WAKER_PORT } from '../../messages/port-names.ts';
import { portError } from '../../messages/port-peer.ts';

function hold(): void {
  const port = browser.runtime.connect({ name: WAKER_PORT });
  port.onDisconnect.addListener(() => {
    portError(port);
    setTimeout(hold, 200);
  });
}

hold();
