// The browsers of tests/content outlive each test file, so their profiles are removed at the end of the run.
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { folderForHomes } from './memory-folder.ts';

export default function setup(project) {
  const folder = mkdtempSync(join(folderForHomes(), 'tabshot-content-'));
  project.provide('browserHomes', folder);
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 20, retryDelay: 100 });
}
