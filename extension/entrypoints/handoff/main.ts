import '../../ui/theme.css';
import '../../ui/handoff.css';
import browser from 'webextension-polyfill';

document
  .querySelector('button')
  ?.addEventListener('click', async () => browser.tabs.remove((await browser.tabs.getCurrent()).id ?? []));
