// One action, as one job from start to end.
import type { Acted, ActRequest } from '../../../protocol/calls/act.ts';
import type { Peer } from '../../../protocol/rpc/peer.ts';
import { lookAfter } from '../capture/look.ts';
import { runJob } from '../job/job.ts';
import { withLoadTimers } from '../settle/load-timers.ts';
import { AdmittedSites } from './admitted-sites.ts';
import { afterAction } from './after-action.ts';
import { fillForm } from './fill-form.ts';
import { withRecorder } from './own-recorders.ts';
import { planOf } from './plan.ts';
import { ActionSender } from './sender.ts';

export async function perform(request: ActRequest, signal: AbortSignal, host: Pick<Peer, 'call'>): Promise<Acted> {
  const { action, look } = request;
  const sites = await AdmittedSites.of(request);
  return withRecorder(request, host, (recorder) =>
    runJob(request, signal, (job) =>
      withLoadTimers(job.tab, async (takeOverTimers) => {
        const sender = new ActionSender(job, request, { host, sites, recorder });
        // Find the target, take the before frame, store the record, and send the events. A form does so for each field.
        const sent =
          action.kind === 'fill'
            ? await fillForm(sender, action)
            : await sender.send(() => planOf(job, action, sender));
        // Wait for the page, and collect what the action has led to. Nothing from here on sends it again.
        const acted = await afterAction(job, sent, look !== undefined);
        if (!look || acted.failure || !acted.page) return takeOverTimers(job).then(() => acted);
        // The picture for the answer is the trail's after frame too.
        const onFrame = recorder?.owesAfterFrame ? recorder.giveAfterFrame : undefined;
        return { ...acted, look: await lookAfter(job, look, onFrame) };
      }),
    ),
  );
}
