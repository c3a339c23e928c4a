// A page under a dialog never answers. So each browser's driver reports dialogs to their tab, where every wait hears.
import browser from 'webextension-polyfill';
import type { OpenDialog } from '../../../protocol/model/dialog.ts';
import { hostOf } from '../../../protocol/model/sites.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import type { Tab } from './tab.ts';

export interface DialogReply {
  accept: boolean;
  /** For a prompt. Without it, the text that the page proposed stays. */
  text?: string;
}

export interface PageDialog extends OpenDialog {
  answer?: (reply: DialogReply) => Promise<void>;
  /** Has the browser show a dialog that has only been waiting for the agent. Only the user can then answer it. */
  leaveToUser?: () => void;
}

let lastId = 0;

/** Call the result when the dialog has closed, whoever closed it. */
export function reportDialog(
  tab: Tab,
  { url, ...opened }: Omit<PageDialog, 'id' | 'answerable' | 'urls'> & { url: string },
): () => void {
  const dialog = { ...opened, urls: [url], id: ++lastId, answerable: opened.answer !== undefined };
  let isOpen = true;
  function announce(): void {
    if (!isOpen) return;
    tab.dialogs.add(dialog);
    tab.hear({ kind: 'dialog', dialog });
  }
  if (hostOf(url) || opened.type === 'beforeunload') announce();
  else {
    browser.webNavigation.getAllFrames({ tabId: tab.id }).then((frames) => {
      dialog.urls = frames?.map((frame) => frame.url) ?? [];
      announce();
    }, ignoring('the tab has closed'));
  }
  return () => {
    isOpen = false;
    tab.dialogs.delete(dialog);
  };
}
