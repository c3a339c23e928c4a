import { messageOf } from '../../../protocol/rpc/errors.ts';
import { diskSpace, fileBytes, MEGABYTE, mountPoint } from '../../home/disk.ts';
import { trailFile, trailPath } from '../../trail/database.ts';
import { roomToLeave } from '../../trail/room.ts';
import { listSessions } from '../../trail/sessions.ts';
import { type Check, failed, passed, warned } from './check.ts';

const NAME = 'Audit trail';
/** Frames stop fitting somewhat above the room that recording leaves, as each needs twice its size meanwhile. */
const MARGIN = 2;

const megabytes = (bytes: number): string => `${(bytes / MEGABYTE).toFixed(1)} MB`;

function checkDisk(): Check | undefined {
  const { free } = diskSpace();
  const { frames, events } = roomToLeave();
  if (free >= MARGIN * frames) return undefined;
  const lost = free < events ? 'Actions are not recorded.' : 'Frames that do not fit are not recorded.';
  return failed(
    NAME,
    `The disk at ${mountPoint()} is full, with ${megabytes(free)} free. ${trailPath()} takes ${megabytes(fileBytes(trailPath()))} of it. ${lost}`,
    'Free some space, lower the limit with `tabshot config set audit.maxMegabytes N`, or run `tabshot audit delete --all`.',
  );
}

export async function checkTrail(): Promise<Check> {
  try {
    const fullDisk = checkDisk();
    if (fullDisk) return fullDisk;
    await listSessions({}, 0, 1);
    return passed(NAME, trailFile() ? `${trailPath()}, ${megabytes(fileBytes(trailPath()))}` : 'nothing recorded yet');
  } catch (error) {
    return warned(NAME, 'Actions are not recorded. Captures still work.', messageOf(error));
  }
}
