/**
 * For each tab whose latest navigation was to a blocked site and was stopped: that request. access/request-guard.ts
 * keeps these records.
 */
export const stops = new Map<number, { url: string; isPost: boolean; at: number }>();
