import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Revision, useHost } from './model/host.ts';
import { Loading, Notice } from './notice.tsx';
import { type ListPlace, SessionList } from './session-list.tsx';
import { SessionView } from './session-view.tsx';
import { TrailCommandsProvider } from './trail-commands.tsx';

/** The session that the address names, as in dashboard.html#123456789012. */
function useSessionId(): number | undefined {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = (): void => setHash(location.hash);
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  return /^#\d{1,15}$/.test(hash) ? Number(hash.slice(1)) : undefined;
}

function Disconnected({ cause }: { cause: string }): VNode {
  return (
    <Notice icon="plug" title="The tabshot host is not connected">
      <p>
        The trail is kept by the host, a small program on this computer. Run <code>tabshot setup</code> in a terminal,
        or <code>tabshot doctor</code> to find the fault. This page comes back by itself.
      </p>
      <p class="cause">{cause}</p>
    </Notice>
  );
}

export function Dashboard(): VNode {
  const { link, revision } = useHost();
  const session = useSessionId();
  const [place, setPlace] = useState<ListPlace>({ filter: {}, page: 0 });
  return (
    <Revision.Provider value={revision}>
      <TrailCommandsProvider>
        {link.state === 'connecting' && <Loading />}
        {link.state === 'lost' && <Disconnected cause={link.cause} />}
        {link.state === 'connected' && link.mismatch && <p class="mismatch">{link.mismatch}</p>}
        {/* Hidden and not removed, so that a host that restarts does not cost the reader their place. */}
        <div hidden={link.state !== 'connected'}>
          {revision === 0 && link.state === 'connected' && <Loading />}
          {revision > 0 && session === undefined && <SessionList place={place} onMove={setPlace} />}
          {revision > 0 && session !== undefined && (
            <SessionView key={session} id={session} listFilter={place.filter} />
          )}
        </div>
      </TrailCommandsProvider>
    </Revision.Provider>
  );
}
