// What is known of the tabs that sessions drive. access/request-guard.ts keeps these records, and explains them.

export interface DrivenTab {
  session: number;
  /** Its own site and those of its frames. A new tab that one of them opens counts as the session's. */
  hosts: Set<string>;
  /** False from its opening until its first page has come. */
  hasPage: boolean;
  /** How many calls that change things are under way in it, and when the last one ended. */
  calls: number;
  lastCallAt: number;
  /** The id of its latest request for a page. */
  request?: string;
}

export const drivenTabs = new Map<number, DrivenTab>();
