import { defineUnlistedScript } from 'wxt/utils/define-unlisted-script';
import { hookFramesFromStart } from '../main-world/frame-hooks.ts';

export default defineUnlistedScript({ include: ['firefox'], globalName: false, main: hookFramesFromStart });
