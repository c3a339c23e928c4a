import * as z from 'zod';
import { within } from '../../protocol/waiting.ts';
import type { Tab } from '../tabs/tabs.ts';
import { attachDebugger } from './debugger-session.ts';
import type { Grabber } from './grabber.ts';

/** A hidden tab can sit on a request for ever, and answers when asked again. */
const ASK_AGAIN_MS = 300;

const screenshot = z.object({ data: z.string() });

/** Any Chrome tab, through the DevTools protocol. */
export async function debuggerGrabber(tab: Tab, transparent: boolean, signal: AbortSignal): Promise<Grabber> {
  const { send, detach } = await attachDebugger(tab.id, signal);
  try {
    await Promise.all([
      // Without this a hidden page gets no animation frames, and so loads and draws nothing.
      send('Emulation.setFocusEmulationEnabled', { enabled: true }),
      // Without this about half of the screenshots of a hidden tab never come.
      send('Page.startScreencast', { format: 'jpeg', quality: 1, maxWidth: 16, maxHeight: 16 }),
      transparent && send('Emulation.setDefaultBackgroundColorOverride', { color: { r: 0, g: 0, b: 0, a: 0 } }),
    ]);
  } catch (error) {
    await detach();
    throw error;
  }

  return {
    via: 'debugger',
    wake: async () => {},
    async grab({ format, quality }) {
      const asked: Promise<unknown>[] = [];
      for (let patience = ASK_AGAIN_MS; ; patience *= 2) {
        asked.push(send('Page.captureScreenshot', { format, quality, optimizeForSpeed: true }));
        const answer = await within(patience, Promise.race(asked));
        if (answer) return screenshot.parse(answer).data;
      }
    },
    close: detach,
  };
}
