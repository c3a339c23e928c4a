// The benchmark, the soak and the real pages use the tests' desktop, which has no types of its own. These are the parts they use.
import type { ChildProcess } from 'node:child_process';
import type { RequestListener } from 'node:http';
import type { Browser, Page } from 'puppeteer-core';
import type { Rect } from '../../protocol/model/geometry.ts';

export interface Answer {
  tab: number;
  width: number;
  height: number;
  region: Rect;
  truncated: boolean;
  warnings: string[];
  savedTo: string;
  image: Buffer;
}

export interface Agent {
  call(tool: string, args?: object): Promise<Answer>;
  close(): Promise<void>;
}

export interface User {
  name: string;
  id: string;
  driver: Browser;
  hands(name: string, ...args: unknown[]): Promise<unknown>;
  page(urlPart: string): Promise<Page>;
  openExtensionPage(name: string): Promise<Page>;
  hostPid(): number;
  debuggedTabs(): Promise<number[]>;
  kill(): void;
}

export interface Desk {
  root: string;
  home: string;
  /** The folder in which agents start. */
  project: string;
  env: Record<string, string>;
  start(command: string, args: string[]): ChildProcess;
  run(command: string, args: string[]): Promise<{ code: number; stderr: string }>;
  cli(args: string[]): Promise<{ code: number; stdout: string; stderr: string }>;
  configure(config?: object): void;
  browser(name: string, options?: { dpr?: number; size?: [number, number] }): Promise<User>;
  agent(): Promise<Agent>;
  onClose(closer: () => Promise<void>): void;
  close(): Promise<void>;
}

export interface Site {
  add(route: string | RequestListener): string;
  close(): void;
}

interface Rig {
  CLI: string;
  QUIET: string[];
  desktop(options?: { windowManager: boolean }): Promise<Desk>;
  serve(): Promise<Site>;
  until<T>(what: string, attempt: () => T | undefined | Promise<T | undefined>): Promise<T>;
  pageState(): { scrolls: string[]; markup: string; focus: number };
}

const FILES = ['rig/desktop', 'rig/site', 'rig/chrome', 'rig/until', 'pages/page-state'];
const parts = await Promise.all(FILES.map((name) => import(`../../tests/${name}.ts`)));
export const { CLI, QUIET, desktop, serve, until, pageState }: Rig = Object.assign({}, ...parts);

export async function onDesktop<T>(work: (desk: Desk) => Promise<T>): Promise<T> {
  const desk = await desktop();
  return work(desk).finally(() => desk.close());
}
