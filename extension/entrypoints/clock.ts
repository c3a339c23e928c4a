import { defineUnlistedScript } from 'wxt/utils/define-unlisted-script';
import { startClock } from '../page/clock.ts';

export default defineUnlistedScript({ globalName: false, main: startClock });
