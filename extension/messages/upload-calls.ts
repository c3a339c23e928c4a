import type { Control } from '../../protocol/calls/act.ts';
import type { UploadFile } from '../../protocol/model/upload.ts';
import type { Aim, Effect } from './input-calls.ts';

export interface UploadCalls {
  /** The file inputs that match a selector, also those that are hidden. */
  fileInputs: (selector: string) => string[];
  /** What the files go to. Without `input`, the target must be clicked, and the chooser that it opens gets them. */
  uploadTarget: (upload: { aim: Aim; names: string[] }) => {
    control: Control;
    input?: string;
    /** Tells this document from the next. */
    documentBegan: number;
  };
  /** Adds to the file at `index`. */
  addFilePiece: (piece: UploadFile & { index: number; base64: string }) => void;
  /** Call it before the click. */
  expectChooser: (_: null) => void;
  /** The ref of the input whose chooser has opened. It answers only when one has. */
  openedChooser: (_: null) => Promise<string>;
  /** Gives the files that have come to an input, as a chooser does. It fails only before the page has them. */
  chooseFiles: (input: string) => Effect;
}
