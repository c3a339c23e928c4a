import { chromeDriver } from './driver/chrome/index.ts';
import { firefoxDriver } from './driver/firefox/index.ts';
import type { Driver } from './tab/driver.ts';

/** The build leaves the other browser's code out. */
export const driver: Driver = import.meta.env.FIREFOX ? firefoxDriver : chromeDriver;
