// One action, as one job from start to end.
import type { Acted, ActRequest } from '../../../protocol/calls/act.ts';
import type { Peer } from '../../../protocol/rpc/peer.ts';
import { runJob } from '../job/job.ts';
import { followUp } from '../read/follow-up.ts';
import { withLoadTimers } from '../settle/load-timers.ts';
import { AdmittedSites } from './admitted-sites.ts';
import { afterAction } from './after-action.ts';
import { fillForm } from './fill-form.ts';
import { withRecorder } from './own-recorders.ts';
import { planOf } from './plan.ts';
import { pressKeys } from './press-keys.ts';
import { ActionSender, type SentAction } from './sender.ts';

function send(sender: ActionSender): Promise<SentAction> {
  const { action } = sender.request;
  if (action.kind === 'fill') return fillForm(sender, action);
  if (action.kind === 'press') return pressKeys(sender, action);
  return sender.send(() => planOf(sender.job, action, sender));
}

export async function perform(request: ActRequest, signal: AbortSignal, host: Pick<Peer, 'call'>): Promise<Acted> {
  const { look } = request;
  const sites = await AdmittedSites.of(request);
  return withRecorder(request, host, (recorder) =>
    runJob(request, signal, (job) =>
      withLoadTimers(job.tab, async (takeOverTimers) => {
        const sender = new ActionSender(job, request, { host, sites, recorder });
        // Find the target, take the before frame, store the record, and send the events. A form does so for each field.
        const sent = await send(sender);
        // Wait for the page, and collect what the action has led to. Nothing from here on sends it again.
        const { isStuck, ...acted } = await afterAction(job, sent, request);
        if (!look || acted.failure || !acted.page) await takeOverTimers(job);
        if (acted.failure) return acted;
        // The picture for the answer is the trail's after frame too.
        const onFrame = recorder?.owesAfterFrame ? recorder.giveAfterFrame : undefined;
        const read = isStuck ? undefined : request.read;
        return { ...acted, ...(await followUp(job, { look, read }, { hasRested: true, onFrame })) };
      }),
    ),
  );
}
