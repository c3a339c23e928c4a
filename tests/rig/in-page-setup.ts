// The browsers of tests/content outlive each test file, so their profiles are removed at the end of the run.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export default function setup(project) {
  const folder = mkdtempSync(join(tmpdir(), 'tabshot-content-'));
  project.provide('browserHomes', folder);
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 20, retryDelay: 100 });
}
