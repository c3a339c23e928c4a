import type { Clock } from './clock.ts';
import type { Desk } from './rig.ts';

/** A picture's bytes, or the path of its file. */
export type Shot = Buffer | string;

/** A tool's shortest way through each step. A tool lacks the steps that it has no way for. */
export interface Steps {
  /** Shows a page as the tool's own. Not timed. */
  open(url: string): Promise<unknown>;
  /** Shows a page that the user opened, for a tool that tells the two apart. Not timed. */
  openAsUser?(url: string): Promise<unknown>;
  /** For a tool that must read a page before it can name a target. Not timed. */
  readTargets?(): Promise<void>;
  see(): Promise<Shot>;
  goAndSee(url: string): Promise<Shot>;
  /** Buttons and fields have their label as their id. */
  clickAndSee(id: string): Promise<Shot>;
  submitAndSee(texts: Record<string, string>, button: string): Promise<Shot>;
  /** The full page at the tool's default size. */
  seeAll?(): Promise<Shot>;
  /** The full page at full size, in a file. */
  saveAll?(): Promise<Shot>;
  /** Opens the popup, and gives the step that presses Full page in it. */
  openPopup?(): Promise<() => Promise<Shot>>;
  clickText?(text: string): Promise<unknown>;
  clickFirst?(selector: string): Promise<unknown>;
}

export interface Contestant extends Steps {
  name: string;
  isPeer: boolean;
}

export interface Entrant {
  /** What `--tools` picks it by. */
  id: string;
  start(desk: Desk, clock: Clock): Promise<Contestant>;
}
