// The native host's process. The browser starts it, and it lives as long as the extension's port.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { logFault } from '../home/log.ts';
import { startTrailUpkeep } from '../trail/upkeep.ts';
import { startHost } from './host.ts';

const privateDir = process.env.TABSHOT_PRIVATE_DIR;
// The extension starts a new host when one dies. In a private browser that one fails here.
if (privateDir) writeFileSync(join(privateDir, 'claimed'), '', { flag: 'wx' });

const { stop } = startHost({ input: process.stdin, output: process.stdout, privateDir, exit: () => process.exit(0) });

startTrailUpkeep();

process.on('SIGTERM', stop).on('SIGINT', stop);
process.on('unhandledRejection', (error) => logFault('unhandled rejection', error));
process.on('uncaughtExceptionMonitor', (error) => logFault('crashed', error));
