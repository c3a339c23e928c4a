import type { Inspection, StyleGroup } from '../../protocol/model/inspection.ts';
import type { Target } from '../../protocol/model/target.ts';

/** A linked sheet has its address, and a `<style>` element its text. One that a script has made has neither. */
export interface SheetFacts {
  href?: string;
  text?: string;
  /** Vite names the file that a `<style>` element is made from. */
  viteFile?: string;
}

/** The browser does not say where a rule stands. It is the `nth` of `among` rules with its selector in that sheet. */
export interface RuleFacts {
  sheet: number;
  selector: string;
  nth: number;
  among: number;
}

/** An inspection before the background has found its rules' files. A number stands for the place of that one of `rules`. */
export interface Inspected extends Omit<Inspection, 'problems' | 'styles' | 'component'> {
  problems: (string | number)[][];
  styles: (Omit<StyleGroup, 'source'> & { rule?: number })[];
  rules: RuleFacts[];
  sheets: SheetFacts[];
  url: string;
  /** The address of Vite's own script, which tells where its server is. */
  viteClient?: string;
  /** From the document to the element: the index of each child, and -1 for a step into a shadow root. */
  path: number[];
}

export interface InspectCalls {
  /** The refs of the elements that match, visible or not. */
  findHidden: (target: Target) => string[];
  /** The addresses of the sheets that bear on the element and are closed to scripts, or imported by the copies. */
  closedSheets: (order: { ref: string; copies: Record<string, string> }) => string[];
  /** `copies` has the texts of those. */
  inspect: (order: { ref: string; properties?: string[]; copies: Record<string, string> }) => Inspected;
}
