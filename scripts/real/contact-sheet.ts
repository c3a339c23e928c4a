import { html } from '../../native-host/trail/export/markup.ts';
import type { Checked } from './check.ts';

export const pictureName = ({ page, browser, round }: Checked): string => `${page.name}-${browser}-${round}.png`;

export function summaryOf({ page, browser, answer, ms }: Checked): string {
  return `${page.name}, ${browser}${answer ? `: ${answer.width}×${answer.height} in ${ms} ms` : ''}`;
}

/** A picture is judged together with its warnings, also those that a page is allowed. */
const remarksOn = ({ faults, answer }: Checked): string[] => (faults.length ? faults : (answer?.warnings ?? []));

/** A page with every picture, each browser's beside the other's. */
export function contactSheet(all: Checked[]): string {
  const figures = all
    .toSorted((a, b) => a.page.name.localeCompare(b.page.name))
    .map(
      (checked) => html`<figure>
        <figcaption>${summaryOf(checked)}${remarksOn(checked).map((remark) => html`<p>${remark}</p>`)}</figcaption>
        ${checked.answer && html`<a href="${pictureName(checked)}"><img src="${pictureName(checked)}" alt=""></a>`}
      </figure>`,
    );
  return html`<!doctype html><meta charset="utf-8"><title>Real pages</title>
    <style>
      body { display: grid; grid-template-columns: repeat(4, 1fr); gap: 24px; font: 14px system-ui; }
      figure { margin: 0; max-height: 1200px; overflow: auto; }
      img { width: 100%; outline: 1px solid #888; outline-offset: -1px; }
      p { color: #b00020; }
    </style>
    ${figures}`.source;
}
