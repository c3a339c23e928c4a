import type { JSX } from 'preact';
import browser from 'webextension-polyfill';
import { userCalls } from '../../../protocol/calls/control.ts';
import { caller } from '../../../protocol/rpc/contract.ts';
import { counted } from '../../../protocol/words/amounts.ts';
import type { Status } from '../../messages/ui-calls.ts';
import { background, backgroundPort } from '../background-port.ts';
import { Fault, useFault } from '../messages.tsx';

async function show(tab: number): Promise<void> {
  const { windowId } = await browser.tabs.update(tab, { active: true });
  if (windowId !== undefined) await browser.windows.update(windowId, { focused: true });
}

function Session({ session, onEnd }: { session: Status['sessions'][number]; onEnd: () => void }): JSX.Element {
  const { agent, tabs } = session;
  return (
    <li>
      <div class="entry working">
        <span>
          <bdi title={agent}>{agent}</bdi>
          <small>{tabs.length ? `Working in ${counted(tabs.length, 'tab')}` : 'Connected, and in no tab'}</small>
        </span>
        <button type="button" aria-label={`End session of ${agent}`} onClick={onEnd}>
          End session
        </button>
      </div>
      <div class="tabs">
        {tabs.map(({ tab, title }) => (
          <button key={tab} type="button" class="tab" title={title} onClick={() => show(tab)}>
            <bdi>{title}</bdi>
          </button>
        ))}
      </div>
    </li>
  );
}

interface SitesProps {
  label: string;
  sites: string[];
  onRemove: (site: string) => void;
}

function Sites({ label, sites, onRemove }: SitesProps): JSX.Element | null {
  if (sites.length === 0) return null;
  return (
    <div class="sites">
      <h2>{label}</h2>
      <ul aria-label={label}>
        {[...new Set(sites)].map((site) => (
          <li key={site} class="entry">
            <span>{site}</span>
            <button type="button" aria-label={`Remove ${site} from ${label}`} onClick={() => onRemove(site)}>
              Remove
            </button>
          </li>
        ))}
      </ul>
    </div>
  );
}

function accessWords({ paused, asks }: Status): string {
  if (paused) return 'Agents can neither see nor touch any tab, in any browser';
  return asks ? 'Agents ask before they use a site' : 'Agents can see and use your tabs';
}

/** The user's control: the pause, the sessions at work, and the sites that are always allowed or blocked. */
export function Agents({ status }: { status: Status }): JSX.Element {
  const host = caller(userCalls, backgroundPort);
  const { fault, attempt } = useFault();
  return (
    <section aria-label="Agents">
      <label class="row">
        <svg viewBox="0 0 24 24" aria-hidden="true">
          <path d="M8 5v14M16 5v14" />
        </svg>
        <span>
          Pause agent access
          <small>{accessWords(status)}</small>
        </span>
        <input
          type="checkbox"
          role="switch"
          checked={status.paused}
          aria-checked={status.paused}
          onChange={({ currentTarget }) => attempt(background.setPaused(currentTarget.checked))}
        />
      </label>
      <div role="status">
        <Fault text={fault} />
      </div>
      <ul class="sessions" aria-label="Sessions">
        {status.sessions.map((one) => (
          <Session key={one.id} session={one} onEnd={() => attempt(host.endSession({ session: one.id }))} />
        ))}
      </ul>
      <Sites
        label="Always allowed"
        sites={status.allowedHosts}
        onRemove={(site) => attempt(host.removeSite({ list: 'allowedHosts', site }))}
      />
      <Sites
        label="Scripts allowed"
        sites={status.scriptHosts}
        onRemove={(site) => attempt(host.removeSite({ list: 'scriptHosts', site }))}
      />
      <Sites
        label="Blocked"
        sites={status.blockedHosts}
        onRemove={(site) => attempt(host.removeSite({ list: 'blockedHosts', site }))}
      />
    </section>
  );
}
