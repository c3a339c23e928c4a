import browser from 'webextension-polyfill';
import { portError } from '../../link/port-peer.ts';
import { WAKER_PORT } from '../../link/stay-awake.ts';

function hold(): void {
  const port = browser.runtime.connect({ name: WAKER_PORT });
  port.onDisconnect.addListener(() => {
    portError(port);
    setTimeout(hold, 200);
  });
}

hold();
