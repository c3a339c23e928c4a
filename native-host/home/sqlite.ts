// libsql 0.5 closes each connection twice. The second time it reads freed memory, which can crash the process on macOS
// and Windows (https://github.com/tursodatabase/libsql/issues/2251). So tabshot closes none, lets none be collected, and
// ends its programs with `process.exit`, as Node closes them all when a program ends by itself.
import type Libsql from 'libsql';

export type Database = Omit<Libsql.Database, 'close'>;

const neverClosed: Database[] = [];

/** The connection lasts as long as the process, so open each file once. */
export async function openDatabase(path: string, options?: Libsql.Options): Promise<Database> {
  const { default: Sqlite } = await import('libsql');
  const database = new Sqlite(path, options);
  neverClosed.push(database);
  return database;
}
