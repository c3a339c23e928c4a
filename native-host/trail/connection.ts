import type Libsql from 'libsql';
import * as z from 'zod';
import type { Database } from '../home/sqlite.ts';

export type Params = Record<string, string | number | Buffer | null>;

/** An open database. libsql frees a statement only when it is collected, so each is prepared once. */
export class Connection {
  readonly #statements = new Map<string, Libsql.Statement<[Params]>>();

  constructor(private readonly database: Database) {}

  exec(sql: string): void {
    this.database.exec(sql);
  }

  run(sql: string, params: Params = {}): { changes: number; id: number } {
    const { changes, lastInsertRowid } = this.#prepared(sql).run(params);
    return { changes, id: Number(lastInsertRowid) };
  }

  rows<Row extends z.ZodType>(row: Row, sql: string, params: Params = {}): z.output<Row>[] {
    return this.#prepared(sql)
      .all(params)
      .map((found) => row.parse(found));
  }

  /** The first column of the first row. */
  number(sql: string, params: Params = {}): number | undefined {
    const [row = {}] = this.rows(numberRow, sql, params);
    return Object.values(row)[0] ?? undefined;
  }

  /** libsql's own helper hides the cause when SQLite has already rolled back, as it does on a full disk. */
  transaction<T>(mode: 'DEFERRED' | 'IMMEDIATE', work: () => T): T {
    this.exec(`BEGIN ${mode}`);
    try {
      const result = work();
      this.exec('COMMIT');
      return result;
    } finally {
      if (this.database.inTransaction) this.exec('ROLLBACK');
    }
  }

  #prepared(sql: string): Libsql.Statement<[Params]> {
    const statement = this.#statements.get(sql) ?? this.database.prepare<Params>(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}

const numberRow = z.record(z.string(), z.number().nullable());
