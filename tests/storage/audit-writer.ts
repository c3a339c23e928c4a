// A process that records as a host does: `SESSION COUNT SIDE` adds COUNT clicks and prints each id once it is stored.
import { addEvent } from '../../native-host/trail/store.ts';
import { event, noise, session } from '../unit/audit-records.ts';

const [id, count, side] = process.argv.slice(2).map(Number);
await addEvent(session(id), event('input'), 'due');
for (let n = 0; n < count; n++) {
  console.log(await addEvent(session(id), event('click', {}, { title: `${n}` }), await noise(side, side)));
}
