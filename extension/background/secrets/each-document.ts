import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import type { PageConnection } from '../../messages/page-calls.ts';
import type { TabConnection } from '../tabs/tab-connection.ts';

/** What each document answers, the top one first. A frame that goes away or is stuck is left out. */
export async function askEachDocument<T>(
  connection: TabConnection,
  ask: (link: PageConnection) => Promise<T>,
): Promise<T[]> {
  const answers = (await connection.allLinks()).map((link) =>
    link.frameId === 0 ? ask(link) : ask(link).catch(ignoring('a frame has gone or is stuck')),
  );
  return (await Promise.all(answers)).filter((answer) => answer !== undefined);
}
