import { realpathSync } from 'node:fs';
import { availableParallelism, tmpdir, totalmem } from 'node:os';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';
import { leftOutOn } from './tests/rig/left-out.ts';
import { folderForHomes } from './tests/rig/memory-folder.ts';

/** The files of browser tests that take longest, slowest first. One that started late would run alone at the end. */
const SLOW = [
  'hard-pages',
  'finished',
  'acting',
  'checkout',
  'faults',
  'sites',
  'layouts',
  'sure-actions',
  'tabs',
  'display-scale',
  'causes',
  'hiding',
  'screenshot',
  'command-line',
  'popup',
  'emulation',
  'watching',
  'blackout',
  'recording',
  'idle',
  'private',
  'documents',
  'sign-in',
  'dashboard',
];

class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number => {
      const place = SLOW.findIndex((name) => moduleId.endsWith(`/browser/${name}.test.ts`));
      return place < 0 ? SLOW.length : place;
    };
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

/** A file of browser tests waits for about half of its time, and its browsers take up to 1.5 GB. */
const WORKERS = Math.max(1, Math.min(availableParallelism() * 2, Math.floor(totalmem() / 1.5e9)));

const exclude = leftOutOn(process.platform);
if (exclude.length) console.error(`Left out on this system (tests/rig/left-out.ts says why): ${exclude.join(', ')}`);

/** Windows reads TEMP, and the others TMPDIR. */
const tempIn = (folder: string): Record<string, string> => ({ TMPDIR: folder, TEMP: folder });

const WITHOUT_BROWSER = {
  exclude,
  env: tempIn(realpathSync.native(tmpdir())),
  globalSetup: 'tests/rig/programs-setup.ts',
  testTimeout: 60_000,
  hookTimeout: 60_000,
};

export default defineConfig({
  test: {
    projects: [
      { test: { name: 'unit', include: ['tests/{unit,host}/**/*.test.ts'], ...WITHOUT_BROWSER } },
      { test: { name: 'storage', include: ['tests/storage/**/*.test.ts'], ...WITHOUT_BROWSER } },
      {
        test: {
          name: 'content',
          include: ['tests/content/**/*.test.ts'],
          globalSetup: 'tests/rig/in-page-setup.ts',
          // The files of one worker share its browsers.
          isolate: false,
          testTimeout: 60_000,
          hookTimeout: 120_000,
        },
      },
      {
        test: {
          name: 'browser',
          include: ['tests/browser/**/*.test.ts'],
          exclude,
          env: tempIn(folderForHomes()),
          globalSetup: 'tests/rig/registry-setup.ts',
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
    ],
    sequence: { sequencer: SlowFirst },
    // Only on Linux has each test file a display of its own, and Windows has one registry for all.
    maxWorkers: process.platform === 'linux' ? WORKERS : 1,
  },
});
