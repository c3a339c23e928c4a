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

export default defineConfig({
  test: {
    projects: [
      { test: { name: 'unit', include: ['tests/unit/**/*.test.ts'], testTimeout: 60_000 } },
      {
        test: { name: 'browser', include: ['tests/browser/**/*.test.ts'], testTimeout: 120_000, hookTimeout: 120_000 },
      },
    ],
    sequence: { sequencer: SlowFirst },
    // Browser tests mostly wait, so two files at a time suit even two cores. A third would starve the browsers.
    maxWorkers: 2,
  },
});
