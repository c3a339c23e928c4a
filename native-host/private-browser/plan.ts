import type { ChildProcess } from 'node:child_process';
import type { Emulation } from '../../protocol/model/emulation.ts';
import type { Size } from '../../protocol/model/geometry.ts';
import type { Envelope, Routes } from '../../protocol/rpc/peer.ts';
import type { Listing } from '../link/listing.ts';
import type { Installed } from '../setup/installed.ts';

/** What the owner asks its keeper to run. */
export interface Plan extends Installed, Pick<Emulation, 'scale' | 'colorScheme'> {
  headed: boolean;
  viewport: Size;
  /** The throwaway folder. */
  dir: string;
}

/** What the keeper tells its owner: the browser's process, then its host or why there is none, then answers to calls. */
export type Report = { pid: number } | { listing: Listing } | { fault: string } | Envelope;

/** How one family of browsers is started. */
export interface Driver {
  /** Fills the profile folder, and gives the browser's arguments. */
  prepare: (plan: Plan, profile: string) => Promise<string[]>;
  env: Record<string, string>;
  /** Loads the extension into the running browser, and gives the calls that the keeper answers from then on. */
  equip: (plan: Plan, running: { child: ChildProcess; profile: string; extension: string }) => Promise<Routes>;
}
