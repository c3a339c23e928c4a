import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** Holds the digest of the sources that dist/ was built from. */
export const BUILD_STAMP = 'dist/.sources';

const SOURCES = [
  'protocol',
  'native-host',
  'extension',
  'scripts/build.ts',
  'scripts/bundle-programs.ts',
  'scripts/entrypoint-options.ts',
  'scripts/notices.ts',
  'scripts/sources.mjs',
  'wxt.config.ts',
  'tsconfig.json',
  'tsconfig.base.json',
  'package.json',
  'package-lock.json',
];

/** @type {(path: string) => string[]} */
export function filesIn(path) {
  return statSync(path).isDirectory() ? readdirSync(path).flatMap((name) => filesIn(join(path, name))) : [path];
}

/**
 * Every file that the build reads.
 * @returns {string[]}
 */
export function sourceFiles() {
  return SOURCES.flatMap(filesIn).sort();
}

/** @returns {string} */
export function sourcesDigest() {
  const hash = createHash('sha256');
  for (const file of sourceFiles()) hash.update(`${file}\0`).update(readFileSync(file));
  return hash.digest('hex');
}
