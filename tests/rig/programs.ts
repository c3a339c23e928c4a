// The CLI and the host for tests that run them without a browser. They are bundled from the source for each run.
import { join } from 'node:path';
import { inject } from 'vitest';

export const CLI = join(inject('programs'), 'cli.js');
export const HOST = join(inject('programs'), 'host.js');
