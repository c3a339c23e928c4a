import * as z from 'zod';
import type { Connection } from './connection.ts';

const PAGES_AT_ONCE = 500;
/** Every table and index that holds a page's or an agent's text. */
const TREES = ['events', 'steps', 'sessions', 'tallies'];

const numberRow = z.object({ pageno: z.int() });
const pageRow = z.object({ pgno: z.int(), data: z.instanceof(ArrayBuffer) });

/** The unallocated middle of a b-tree page, between its cell pointers and its cells (sqlite.org/fileformat.html). */
function gapOf(page: Buffer): Buffer {
  const isLeaf = page.readUInt8(0) & 8;
  return page.subarray((isLeaf ? 8 : 12) + 2 * page.readUInt16BE(3), page.readUInt16BE(5));
}

/**
 * `secure_delete` zeroes a row where it is now, but not the copies that SQLite left behind when it moved rows between
 * pages. VACUUM would drop those, at the price of writing every frame again, so they are zeroed in place.
 * Tells whether it stopped at `maxPages` changed pages, and so must run again.
 */
export function wipeStrayCopies(db: Connection, maxPages: number): boolean {
  let changed = 0;
  const treePages = "SELECT pageno FROM dbstat WHERE name = :name AND pagetype != 'overflow'";
  const numbers = TREES.flatMap((name) => db.rows(numberRow, treePages, { name })).map(({ pageno }) => pageno);
  const listed = 'SELECT pgno, data FROM json_each(:batch) CROSS JOIN sqlite_dbpage ON pgno = value';
  for (let start = 0; start < numbers.length; start += PAGES_AT_ONCE) {
    const batch = JSON.stringify(numbers.slice(start, start + PAGES_AT_ONCE));
    for (const { pgno, data } of db.rows(pageRow, listed, { batch })) {
      const page = Buffer.from(data);
      const gap = gapOf(page);
      if (gap.equals(Buffer.alloc(gap.length))) continue;
      gap.fill(0);
      db.run('UPDATE sqlite_dbpage SET data = :page WHERE pgno = :pgno', { pgno, page });
      if (++changed >= maxPages) return true;
    }
  }
  return false;
}
