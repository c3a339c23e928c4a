// The extension's side of the user's control: it keeps the state that the host sends, and acts on it.
import type { WorkingSession } from '../../../protocol/calls/control.ts';
import { type ControlState, controlCalls, NO_CONTROL } from '../../../protocol/calls/control.ts';
import { routes } from '../../../protocol/rpc/contract.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import type { Routes } from '../../../protocol/rpc/peer.ts';
import { holdPause, onStateChange, readState } from '../link/greeting.ts';
import type { HostLink } from '../link/host-link.ts';
import { setWorkingSessions } from '../tab/tabs.ts';
import { askUser, closeStaleQuestions } from './ask-window.ts';
import { guardSessions, startRequestGuard } from './request-guard.ts';
import { closeUnansweredDialogs } from './unanswered-dialogs.ts';

export class UserControl {
  /** Without a host it stays as it was last, but for the sessions and the picks. */
  state: ControlState = NO_CONTROL;
  readonly routes: Routes = routes(controlCalls, {
    setControl: (state) => this.#set(state),
    askUser: (question, { signal }) => askUser(question, signal),
  });
  #isPrivate = false;
  #isCancelled = false;
  /** The sessions that keep their tabs until their dialogs are closed. */
  readonly #leaving = new Set<WorkingSession>();

  /** Make it as the background script starts. */
  constructor(private readonly host: HostLink) {
    startRequestGuard();
    closeStaleQuestions().catch(ignoring('the user can close them'));
    onStateChange(() => void readState().then(({ paused }) => this.#setCancelled(this.#isCancelled && paused)));
    host.watchers.add(() => {
      if (host.status.state === 'connected') this.#isPrivate = host.status.private;
      if (host.status.state === 'lost' && this.state.sessions.length + this.state.picks.length > 0)
        this.#set({ ...this.state, sessions: [], picks: [] });
    });
  }

  /** Cancel on Chrome's bar pauses agent access, so that nothing goes on until the user resumes it. */
  pauseByCancel(): void {
    this.#setCancelled(true);
    void holdPause(true);
  }

  #setCancelled(isCancelled: boolean): void {
    this.#isCancelled = isCancelled;
    guardSessions({ ...this.state, isCancelled });
  }

  get #working(): WorkingSession[] {
    return this.state.paused ? [] : this.state.sessions;
  }

  #set(state: ControlState): void {
    const before = this.#working;
    this.state = state;
    guardSessions({ ...state, isCancelled: this.#isCancelled });
    const isWorking = (session: number | undefined): boolean => this.#working.some(({ id }) => id === session);
    const updateTabs = (): void => setWorkingSessions([...this.#working, ...this.#leaving].map(({ id }) => id));
    // A private browser ends with its session, and its next host would know nothing of a blackout.
    for (const session of this.#isPrivate ? [] : before.filter(({ id }) => !isWorking(id))) {
      this.#leaving.add(session);
      const sites = { blockedHosts: state.blockedHosts, allowedHosts: session.allowedHosts };
      void closeUnansweredDialogs({ ...session, sites }, isWorking, this.host).then(() => {
        this.#leaving.delete(session);
        updateTabs();
      });
    }
    updateTabs();
    for (const watcher of this.host.watchers) watcher();
  }
}
