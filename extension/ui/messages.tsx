// Messages that quote a command, with the command that works for this user.
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { withCommand } from '../../protocol/model/command.ts';
import { failureOf } from '../../protocol/rpc/errors.ts';
import { failureForPerson } from '../../protocol/words/for-person.ts';
import { installedCommand } from './command.ts';

let known: string | undefined;
const reading = installedCommand().then((found) => {
  known = found;
});

export function useCommand(): string | undefined {
  const [command, setCommand] = useState(known);
  useEffect(() => void reading.then(() => setCommand(known)), []);
  return command;
}

/** Why the user's last request failed. `attempt` clears that, and shows the failure of the request that it is given. */
export function useFault(): { fault: string | undefined; attempt: (request: Promise<unknown>) => Promise<unknown> } {
  const [fault, setFault] = useState<string>();
  function attempt(request: Promise<unknown>): Promise<unknown> {
    setFault(undefined);
    return request.catch((error) => setFault(failureForPerson(failureOf(error))));
  }
  return { fault, attempt };
}

/** A message, with what it has in backticks as code. */
export function Message({ text }: { text: string }): VNode {
  const parts = withCommand(text, useCommand() ?? 'tabshot').split('`');
  return <>{parts.map((part, index) => (index % 2 ? <code key={part}>{part}</code> : part))}</>;
}

/** A failure in the popup, if there is one. */
export function Fault({ text }: { text: string | undefined }): VNode | null {
  if (!text) return null;
  return (
    <p class="notice bad">
      <Message text={text} />
    </p>
  );
}
