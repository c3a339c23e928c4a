import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { tabshotHome } from '../home/paths.ts';

/** What set-up needs to know of the computer and of this installation. */
export interface Machine {
  platform: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
  /** The user's home folder. */
  home: string;
  tabshotHome: string;
  node: string;
  /** The package's built files. */
  dist: string;
}

export function thisMachine(): Machine {
  return {
    platform: process.platform,
    env: process.env,
    home: homedir(),
    tabshotHome: tabshotHome(),
    node: process.execPath,
    // The package's own entry, wherever the bundler has put this code.
    dist: dirname(createRequire(import.meta.url).resolve('tabshot')),
  };
}
