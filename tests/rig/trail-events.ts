import { sessionEvents } from '../../native-host/trail/events.ts';

export async function eventsOf(id) {
  const events = [];
  for await (const stored of sessionEvents(id)) events.push(stored);
  return events;
}
