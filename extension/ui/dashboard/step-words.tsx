import type { VNode } from 'preact';
import { describe } from '../../../protocol/calls/trail-words.ts';
import type { StoredEvent } from '../../../protocol/model/trail.ts';
import { Icon } from './icon.tsx';

export function StepIcon({ event }: { event: StoredEvent }): VNode {
  return (
    <span class={`kind ${event.eventDetails.status ?? event.eventType}`}>
      <Icon name={event.eventType} />
    </span>
  );
}

export function StepWords({ event }: { event: StoredEvent }): VNode {
  const { verb, subject } = describe(event);
  return (
    <>
      <strong>{verb}</strong> <bdi>{subject}</bdi>
    </>
  );
}
