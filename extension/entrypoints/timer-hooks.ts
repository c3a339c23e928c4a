import { defineUnlistedScript } from 'wxt/utils/define-unlisted-script';
import { installTimerHooks } from '../main-world/timer-hooks.ts';

export default defineUnlistedScript({ globalName: false, main: installTimerHooks });
