// Firefox only: before the scripts of each page in a session's tabs, which may keep the browser's functions and so
// bypass hooks that come later. page-hooks.ts takes them out.
import { defineUnlistedScript } from 'wxt/utils/define-unlisted-script';
import { hookFrames } from '../main-world/frame-hooks.ts';
import { hookScrolls } from '../main-world/scroll-hooks.ts';
import { UNHOOK_HIDDEN_PAGE } from '../messages/timer-hook-events.ts';

export default defineUnlistedScript({
  include: ['firefox'],
  globalName: false,
  main() {
    const life = new AbortController();
    hookFrames(life.signal);
    hookScrolls(life.signal);
    document.addEventListener(UNHOOK_HIDDEN_PAGE, () => life.abort(), { signal: life.signal });
  },
});
