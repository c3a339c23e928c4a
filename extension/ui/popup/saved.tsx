import './saved.css';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import { Fault, useFault } from '../messages.tsx';
import { savedPicture } from '../saved-picture.ts';

/** The latest capture: its picture, where it is, and what can be done with it. */
export function Saved({ path, warnings }: { path: string; warnings: string[] }): JSX.Element {
  const [preview, setPreview] = useState<string>();
  const [copied, setCopied] = useState<'picture' | 'path'>();
  const { fault, attempt } = useFault();
  useEffect(
    () => void attempt(savedPicture(path, 'preview').then((blob) => setPreview(URL.createObjectURL(blob)))),
    [path],
  );

  async function open(): Promise<void> {
    await browser.tabs.create({ url: `${browser.runtime.getURL('/picture.html')}?${new URLSearchParams({ path })}` });
    window.close();
  }

  function copy(what: 'picture' | 'path'): void {
    // The item takes a promise, as the click's right to the clipboard would not last until a large picture has come.
    const copying =
      what === 'path'
        ? navigator.clipboard.writeText(path)
        : navigator.clipboard.write([new ClipboardItem({ 'image/png': savedPicture(path, 'png') })]);
    void attempt(copying.then(() => setCopied(what)));
  }

  return (
    <div class="saved">
      <div class="preview">{preview && <img src={preview} alt="What was saved" />}</div>
      <p>
        <strong>Saved</strong> <code>{path}</code>
      </p>
      <div class="choices">
        <button type="button" class="primary" onClick={open}>
          Open
        </button>
        <button type="button" class="primary" onClick={() => copy('picture')}>
          {copied === 'picture' ? 'Copied' : 'Copy'}
        </button>
        <button type="button" onClick={() => copy('path')}>
          {copied === 'path' ? 'Path copied' : 'Copy path'}
        </button>
      </div>
      <Fault text={fault} />
      {warnings.map((warning) => (
        <p key={warning} class="notice warn">
          {warning}
        </p>
      ))}
    </div>
  );
}
