// Bundling takes under a second, where `tsx` would take that long for every process that a test starts.
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { bundlePrograms } from '../../scripts/bundle-programs.ts';

export default async function setup(project) {
  // The bundles must be inside the checkout to find its node_modules.
  mkdirSync('.output', { recursive: true });
  const folder = mkdtempSync(resolve('.output/test-programs-'));
  await bundlePrograms(folder);
  project.provide('programs', folder);
  return () => rmSync(folder, { recursive: true });
}
