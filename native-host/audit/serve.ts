import type { Routes } from '../../protocol/peer.ts';

export const trailRoutes: Routes = {};
