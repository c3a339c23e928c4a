import { LastingError, TabshotError } from '../../../protocol/rpc/errors.ts';
import type { Aim } from '../../messages/input-calls.ts';
import type { UploadCalls } from '../../messages/upload-calls.ts';
import { CONTROLS, isInput, takesText } from '../dom/fields.ts';
import { elementOf, lookUp, refOf } from '../dom/refs.ts';
import { walk } from '../dom/tree.ts';
import { nextChooser } from '../guards/file-choosers.ts';
import { elementFor } from '../input/aim.ts';
import { enabled } from '../input/calls.ts';
import { isToggle } from '../input/fill.ts';
import { sendChange } from '../input/typing.ts';
import { controlOf, mention } from '../read/describe.ts';
import { matching } from '../read/find.ts';

const isFileInput = (element: Element): element is HTMLInputElement => isInput(element, 'file');

/** The file input that `element` is, labels or wraps alone. What looks like a button is clicked, as its page expects. */
function fileInputFor(element: Element): HTMLInputElement | undefined {
  const own = element.closest('label')?.control ?? element;
  if (isFileInput(own)) return own;
  if (element.closest(CONTROLS) || element.hasAttribute('onclick') || getComputedStyle(element).cursor === 'pointer')
    return undefined;
  const inside: HTMLInputElement[] = [];
  walk(element, (inner) => void (isFileInput(inner) && inside.push(inner)));
  return inside.length === 1 ? inside[0] : undefined;
}

function refuseUnfit(input: HTMLInputElement, names: string[]): void {
  const unfit = (fault: string): TabshotError =>
    new TabshotError('INVALID_INPUT', `${mention(input)} ${fault}. Nothing was uploaded.`);
  if (input.webkitdirectory) throw unfit('takes a whole folder, which page_upload cannot give');
  if (names.length > 1 && !input.multiple) throw unfit(`takes one file, and was given ${names.join(', ')}`);
}

/** A hidden input is never found anew, as a search gives only what shows. */
function targetOf(aim: Aim): Element {
  const known = 'ref' in aim && aim.target.selector ? lookUp(aim.ref) : undefined;
  return known && isFileInput(known) ? known : elementFor(aim);
}

function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

export function uploadCalls(closed: AbortSignal): UploadCalls {
  const files: File[] = [];
  let chooser: Promise<HTMLInputElement> | undefined;
  /** It may be outside the document, where a ref finds nothing. */
  let chosen: HTMLInputElement | undefined;
  return {
    fileInputs: (selector) => matching(selector).flatMap((element) => (isFileInput(element) ? refOf(element) : [])),
    uploadTarget({ aim, names }) {
      const element = targetOf(aim);
      const input = fileInputFor(element);
      const documentBegan = performance.timeOrigin;
      if (input) {
        refuseUnfit(input, names);
        return { control: controlOf(enabled(input)), input: refOf(input), documentBegan };
      }
      const isOtherField = takesText(element) || isToggle(element) || element instanceof HTMLSelectElement;
      if (!isOtherField) return { control: controlOf(enabled(element)), documentBegan };
      throw new LastingError(
        'TARGET_NOT_ACTIONABLE',
        `${mention(element)} takes no files. Give a file input, or what opens its chooser.`,
      );
    },
    addFilePiece({ index, name, base64, type, lastModified }) {
      files[index] = new File([files[index] ?? '', bytesOf(base64)], name, { type, lastModified });
    },
    expectChooser() {
      chooser = nextChooser(closed);
    },
    async openedChooser() {
      chosen = await (chooser ?? nextChooser(closed));
      return refOf(chosen);
    },
    chooseFiles(ref) {
      const input = chosen ?? elementOf(ref);
      if (!isFileInput(input)) throw new TabshotError('TARGET_NOT_FOUND', 'The input no longer takes files.');
      refuseUnfit(
        input,
        files.map(({ name }) => name),
      );
      const choice = new DataTransfer();
      for (const file of files) choice.items.add(file);
      input.files = choice.files;
      sendChange(input);
      return {};
    },
  };
}
