import type { JSX } from 'preact';
import browser from 'webextension-polyfill';
import type { Status } from '../../messages/ui-calls.ts';
import { Copyable } from './copyable.tsx';

/** What keeps tabshot from working, each with its fix. */
export function Problems({ status: { link, allSites } }: { status: Status }): JSX.Element {
  const unregistered = link.state === 'lost' && /not found|No such native|forbidden/i.test(link.cause);
  return (
    <>
      {link.state === 'lost' && (
        <section class="notice bad" role="alert">
          <p>
            {unregistered ? 'This browser does not know the tabshot host yet.' : `The host does not run: ${link.cause}`}{' '}
            Run this in a terminal, and it connects by itself:
          </p>
          <Copyable text={unregistered ? 'tabshot setup' : 'tabshot doctor'} />
        </section>
      )}
      {link.state === 'connected' && link.mismatch && (
        <section class="notice warn" role="alert">
          <p>{link.mismatch}</p>
        </section>
      )}
      {!allSites && (
        <section class="notice bad" role="alert">
          <p>
            Captures need{' '}
            {import.meta.env.FIREFOX ? '“Access your data for all websites”' : 'site access “On all sites”'}, which is
            switched off.
          </p>
          <button
            type="button"
            class="primary"
            onClick={() => browser.permissions.request({ origins: ['<all_urls>'] })}
          >
            Switch it on
          </button>
        </section>
      )}
    </>
  );
}
