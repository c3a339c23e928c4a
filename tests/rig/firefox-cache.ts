// In a new profile Firefox compiles its own scripts, which is a third of the cost of a start. So the first Firefox to
// close leaves them in .output for the later ones. They hold nothing of a page, an extension or a preference.
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';

const CACHES = resolve(import.meta.dirname, '../../.output/firefox-cache');
const COMPILED = /^(scriptCache(-child)?\.bin|startupCache\.\d\.\w+)$/;

export function firefoxCache(version: string, profile: string) {
  const kept = join(CACHES, version.replace(/[^\w.]+/g, '-'));
  const own = join(profile, 'startupCache');
  return {
    /** Gives the scripts to a profile that has never been used. */
    copyIn() {
      if (existsSync(kept) && !existsSync(join(profile, 'compatibility.ini')))
        cpSync(kept, profile, { recursive: true });
    },
    /** Firefox writes the largest part some seconds after its start, and the rest when it quits. */
    isWorthKeeping: () => !existsSync(kept) && existsSync(join(own, 'scriptCache.bin')),
    keep() {
      mkdirSync(CACHES, { recursive: true });
      const draft = mkdtempSync(join(CACHES, 'draft-'));
      // Firefox drops the scripts unless this file names its very build.
      cpSync(join(profile, 'compatibility.ini'), join(draft, 'compatibility.ini'));
      for (const name of readdirSync(own).filter((one) => COMPILED.test(one)))
        cpSync(join(own, name), join(draft, 'startupCache', name));
      try {
        renameSync(draft, kept);
      } catch (error) {
        rmSync(draft, { recursive: true });
        // Another worker may have been first.
        if (!existsSync(kept)) throw error;
      }
    },
  };
}
