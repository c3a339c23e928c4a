import { availableParallelism, totalmem } from 'node:os';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** Vitest takes a large file for a slow one. These are small and slow, and would run alone at the end. */
const SLOW = /hard-pages|display-scale|checkout|idle/;

class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const isSlow = ({ moduleId }: TestSpecification): number => Number(SLOW.test(moduleId.replace(/.*\//, '')));
    return (await super.sort(files)).sort((a, b) => isSlow(b) - isSlow(a));
  }
}

/** A file of browser tests keeps about one core busy, and its browsers take up to 1.5 GB. */
const WORKERS = Math.max(2, Math.min(availableParallelism(), Math.floor(totalmem() / 1.5e9)));

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: 'unit',
          include: ['tests/{unit,host}/**/*.test.ts'],
          globalSetup: 'tests/rig/programs-setup.ts',
          testTimeout: 60_000,
          hookTimeout: 60_000,
        },
      },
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
        test: { name: 'browser', include: ['tests/browser/**/*.test.ts'], testTimeout: 120_000, hookTimeout: 120_000 },
      },
    ],
    sequence: { sequencer: SlowFirst },
    maxWorkers: WORKERS,
  },
});
