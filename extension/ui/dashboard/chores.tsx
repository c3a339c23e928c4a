// Deleting and downloading: the question before, the progress meanwhile and the word after.
import { type ComponentChildren, createContext, type VNode } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import type { Deletion, ExportFormat } from '../../../protocol/calls/trail.ts';
import { counted } from '../../../protocol/calls/trail-words.ts';
import type { StoredEvent } from '../../../protocol/model/trail.ts';
import { messageOf } from '../../../protocol/rpc/errors.ts';
import { IconButton } from './icon.tsx';
import { Modal } from './modal.tsx';
import { downloadExport, downloadFrame } from './model/downloads.ts';
import { forgetFrames } from './model/frames.ts';
import { trail } from './model/host.ts';

interface Question {
  what: Deletion;
  title: string;
  /** What will go, as the subject of a sentence. */
  loss: string;
  onDone?: () => void;
}

interface Chores {
  askToDelete: (question: Question) => void;
  saveExport: (session: number, format: ExportFormat) => void;
  saveFrame: (event: StoredEvent) => void;
}

const TOAST_MS = 4000;
const Context = createContext<Chores | undefined>(undefined);

export function useChores(): Chores {
  const chores = useContext(Context);
  if (!chores) throw new Error('useChores needs a ChoreDesk above it.');
  return chores;
}

function Confirm({ question, onAnswer }: { question: Question; onAnswer: (yes: boolean) => void }): VNode {
  return (
    <Modal class="confirm" label={question.title} onClose={() => onAnswer(false)}>
      <h2>{question.title}</h2>
      <p>{question.loss} will be erased from this computer. This cannot be undone.</p>
      <footer>
        <button type="button" onClick={() => onAnswer(false)}>
          Cancel
        </button>
        <button type="button" class="danger" onClick={() => onAnswer(true)}>
          Delete
        </button>
      </footer>
    </Modal>
  );
}

export function ChoreDesk({ children }: { children: ComponentChildren }): VNode {
  const [question, askToDelete] = useState<Question>();
  const [toast, setToast] = useState<{ state: 'running' | 'done' | 'failed'; text: string }>();
  useEffect(() => {
    if (toast?.state !== 'done') return;
    const timer = setTimeout(() => setToast(undefined), TOAST_MS);
    return () => clearTimeout(timer);
  }, [toast]);

  const running = (text: string): void => setToast({ state: 'running', text });
  const done = (text: string): void => setToast({ state: 'done', text });
  const failed = (error: unknown): void => setToast({ state: 'failed', text: messageOf(error) });

  async function erase({ what, onDone }: Question): Promise<void> {
    running('Deleting…');
    const { deleted } = await trail.trailDelete(what);
    forgetFrames();
    done(`Deleted ${counted(deleted, 'record')}.`);
    onDone?.();
  }
  const [chores] = useState<Chores>({
    askToDelete,
    saveFrame: (event) => downloadFrame(event).catch(failed),
    saveExport(session, format) {
      running('Exporting…');
      const progress = (bytes: number): void => running(`Exporting… ${Math.round(bytes / 1e6)} MB`);
      downloadExport(session, format, progress).then(() => done('The export is in your downloads.'), failed);
    },
  });
  const onAnswer = (yes: boolean): void => {
    askToDelete(undefined);
    if (yes && question) erase(question).catch(failed);
  };

  return (
    <>
      <Context.Provider value={chores}>{children}</Context.Provider>
      {question && <Confirm question={question} onAnswer={onAnswer} />}
      <div role="status">
        {toast && (
          <div class={`toast ${toast.state}`}>
            {toast.state === 'running' && <span class="spinner" />}
            {toast.text}
            {toast.state === 'failed' && (
              <IconButton icon="close" label="Dismiss" onClick={() => setToast(undefined)} />
            )}
          </div>
        )}
      </div>
    </>
  );
}
