import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import browser, { type Commands } from 'webextension-polyfill';
import { CAPTURE_KINDS, type CaptureKind, type LastCapture } from '../../messages/ui-calls.ts';
import { Fault } from '../messages.tsx';
import { Saved } from './saved.tsx';

const CHOICES: Record<CaptureKind, { label: string; icon: string }> = {
  visible: { label: 'Visible part', icon: 'M3 5h18v14H3zM3 9h18' },
  'full-page': { label: 'Full page', icon: 'M6 2h12v20H6zM9 7h6M9 11h6M9 15h4' },
  element: { label: 'Pick an element', icon: 'M9 4H4v5M15 4h5v4M4 15v5h4M11 11l10 4-4.500 1.500L15 21z' },
  'for-agent': { label: 'Point for your agent', icon: 'M4 4h16v12h-9l-4 4v-4H4zM8 8.500h8M8 12h5' },
};

function Outcome({ capture }: { capture: LastCapture }): JSX.Element {
  if (capture.state === 'picking') return <p class="notice">Click an element in the page, or press Esc there.</p>;
  if (capture.state === 'running') return <progress aria-label="Capturing" value={capture.progress} />;
  if (capture.state === 'failed') return <Fault text={capture.message} />;
  return <Saved key={capture.savedTo} path={capture.savedTo} warnings={capture.warnings} />;
}

interface Props {
  ready: boolean;
  capture: LastCapture | undefined;
  onStart: (kind: CaptureKind) => void;
}

export function Capture({ ready, capture, onStart }: Props): JSX.Element {
  const [commands, setCommands] = useState<Commands.Command[]>([]);
  useEffect(() => void browser.commands.getAll().then(setCommands), []);
  const busy = capture?.state === 'running';
  return (
    <section aria-label="Capture">
      {CAPTURE_KINDS.map((kind) => {
        const shortcut = commands.find(({ name }) => name === `capture-${kind}`)?.shortcut;
        return (
          // While busy it is not `disabled`, which would drop the keyboard's focus.
          <button
            key={kind}
            type="button"
            class="row"
            disabled={!ready}
            aria-disabled={busy}
            onClick={() => busy || onStart(kind)}
          >
            <svg viewBox="0 0 24 24" aria-hidden="true">
              <path d={CHOICES[kind].icon} />
            </svg>
            <span>{CHOICES[kind].label}</span>
            {shortcut && <kbd>{shortcut}</kbd>}
          </button>
        );
      })}
      <div role="status">{capture && (ready || capture.state !== 'saved') && <Outcome capture={capture} />}</div>
    </section>
  );
}
