import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

interface Props {
  class: string;
  label: string;
  onClose: () => void;
  onKeyDown?: (event: KeyboardEvent) => void;
  children: ComponentChildren;
}

/** Open for as long as it is rendered. Escape closes it, and focus goes back to where it was. */
export function Modal({ label, onClose, ...rest }: Props): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);
  // The event of the closing above comes late, when another dialog may be open.
  return <dialog ref={dialog} aria-label={label} onClose={() => dialog.current && onClose()} {...rest} />;
}
