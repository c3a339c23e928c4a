import { html } from './markup.ts';

export const REPORT_STYLE = html`<style>
:root { color-scheme: light dark; --line: light-dark(#dde1e8, #313744); --soft: light-dark(#596273, #a0a9ba); }
body { margin: 0 auto; padding: 32px 20px; max-width: 1240px; font: 15px/1.5 system-ui, sans-serif;
  overflow-wrap: anywhere; color: light-dark(#1a1f29, #e8ebf1); background: light-dark(#f6f7f9, #12151b); }
h1 { margin: 0 0 12px; font-size: 26px; }
h2 { margin: 0; font-size: 16px; white-space: pre-wrap; }
h2 bdi { font-weight: 400; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 2px 16px; margin: 6px 0 0; font-size: 13px; }
dt, time, figcaption { color: var(--soft); }
dd { margin: 0; white-space: pre-wrap; }
header { margin-bottom: 24px; }
header dl { font-size: inherit; }
section { margin: 12px 0; padding: 14px 16px; border: 1px solid var(--line); border-radius: 10px;
  background: light-dark(#fff, #1a1e26); break-inside: avoid; }
section.blackout { border-left: 6px solid light-dark(#1a1f29, #8b94a6); }
aside { margin: 24px 0 12px; padding: 14px 16px; border: 1px solid var(--line); border-radius: 10px; color: #fff; background: #000; }
time { float: right; margin-left: 16px; font-size: 13px; font-variant-numeric: tabular-nums; }
.frames { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 420px), 1fr)); gap: 12px; }
figure { margin: 12px 0 0; }
figure:has(:checked) { grid-column: 1 / -1; }
figcaption { margin-bottom: 4px; font-size: 13px; }
label { position: relative; display: block; cursor: zoom-in; }
label:has(:checked) { cursor: zoom-out; }
label:has(:focus-visible) { outline: 2px solid Highlight; }
input { position: absolute; opacity: 0; }
svg { display: block; width: 100%; height: auto; border-radius: 6px; outline: 1px solid var(--line); }
.store { display: none; }
.point { position: absolute; width: 22px; height: 22px; translate: -50% -50%; border: 3px solid #f0245e;
  border-radius: 50%; box-shadow: 0 0 0 2px #fff; }
.missing { margin: 0; padding: 16px; border: 1px dashed var(--line); border-radius: 6px; color: var(--soft); }
</style>`;
