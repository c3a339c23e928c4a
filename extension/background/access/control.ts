// The extension's side of the user's control: it keeps the state that the host sends, and acts on it.
import { type ControlState, controlCalls, NO_CONTROL } from '../../../protocol/calls/control.ts';
import { scopeSchema } from '../../../protocol/model/policy.ts';
import { routes } from '../../../protocol/rpc/contract.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import type { Routes } from '../../../protocol/rpc/peer.ts';
import { driver } from '../current-driver.ts';
import type { HostLink } from '../link/host-link.ts';
import { pauseOnCancel } from '../tabs/hold-tab.ts';
import { askUser, closeStaleQuestions } from './ask-window.ts';
import { driving, guardSessions, startRequestGuard } from './request-guard.ts';
import { closeUnansweredDialogs } from './unanswered-dialogs.ts';

export class Control {
  /** Without a host it stays as it was last, but for the sessions. */
  state: ControlState = NO_CONTROL;
  #isPrivate = false;
  /** The driver keeps every tab until the dialogs of all these changes of the state are closed. */
  #changesUnderWay = 0;

  /** Make it as the background script starts. */
  constructor(private readonly host: HostLink) {
    startRequestGuard();
    pauseOnCancel();
    closeStaleQuestions().catch(ignoring('the user can close them'));
    host.watchers.add(() => {
      if (host.status.state === 'connected') this.#isPrivate = host.status.private;
      if (host.status.state === 'lost' && this.state.sessions.length) this.#set({ ...this.state, sessions: [] });
    });
  }

  /** Adds the control's own routes to the others, and puts each call that names a tab under its session's rules. */
  around(others: Routes): Routes {
    const guarded = Object.entries(others).map(([name, route]): [string, Routes[string]] => [
      name,
      (params, serving) => {
        const scope = scopeSchema.safeParse(params).data;
        return scope ? driving(scope.tab, scope.policy, () => route(params, serving)) : route(params, serving);
      },
    ]);
    return {
      ...Object.fromEntries(guarded),
      ...routes(controlCalls, {
        setControl: (state) => this.#set(state),
        askUser: (question, { signal }) => askUser(question, signal),
      }),
    };
  }

  #set(state: ControlState): void {
    const mayStay = (session: number | undefined): boolean =>
      !this.state.paused && this.state.sessions.some(({ id }) => id === session);
    const working = this.state.sessions.filter(({ id }) => mayStay(id));
    this.state = state;
    guardSessions(state);
    // A private browser ends with its session, and its next host would know nothing of a blackout.
    const leaving = this.#isPrivate ? [] : working.filter(({ id }) => !mayStay(id));
    this.#changesUnderWay++;
    void closeUnansweredDialogs(leaving, mayStay, this.host).then(() => {
      if (--this.#changesUnderWay === 0) driver.releaseTabs(mayStay);
    });
    for (const watcher of this.host.watchers) watcher();
  }
}
