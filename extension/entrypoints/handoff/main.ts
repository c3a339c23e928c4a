import '../../ui/theme.css';
import '../../ui/handoff.css';
import browser from 'webextension-polyfill';

document
  .querySelector('button')
  ?.addEventListener('click', () => browser.windows.remove(browser.windows.WINDOW_ID_CURRENT));
