// Between background/driver/chrome/extension-frames.ts and content/adjust/extension-frames.ts.

/** Goes to every document of a tab. They get `BlankOrder`s. They send back the time of each real click and key. */
export const FRAMES_ASIDE_PORT = 'frames-aside';

export const EXTENSION_FRAMES = 'iframe[src^="chrome-extension:" i]';

/** The declaration with which a document switches `HIDE_FRAMES_CSS` on, so that it can undo that by itself. */
export const FRAMES_ASIDE = '--tabshot-frames: aside';

/** Only a user style sheet, which the background must insert, beats an extension's own `!important` in any root. */
export const HIDE_FRAMES_CSS = `@container style(${FRAMES_ASIDE}) { ${EXTENSION_FRAMES} { display: none !important } }`;

/** Where a frame is in its tab: its index in each document on the way from the top. One in a shadow root has -1. */
export type FramePath = string;

export interface BlankOrder {
  /** Every frame that tabshot's script has just run in, which no extension's page lets it do. */
  webFrames?: FramePath[];
}
