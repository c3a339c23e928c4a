// The benchmark and the soak use the tests' desktop, which has no types of its own. These are the parts they use.
import type { ChildProcess } from 'node:child_process';
import type { RequestListener } from 'node:http';
import type { Page } from 'puppeteer-core';

export interface Answer {
  tab: number;
  width: number;
  height: number;
  truncated: boolean;
  image: Buffer;
}

export interface Agent {
  call(tool: string, args?: object): Promise<Answer>;
  close(): Promise<void>;
}

export interface User {
  id: string;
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
  env: Record<string, string>;
  start(command: string, args: string[]): ChildProcess;
  run(command: string, args: string[]): Promise<{ code: number; stderr: string }>;
  cli(args: string[]): Promise<{ code: number; stderr: string }>;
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
  desktop(): Promise<Desk>;
  serve(): Promise<Site>;
}

const parts = await Promise.all(['desktop', 'site', 'chrome'].map((name) => import(`../../tests/rig/${name}.ts`)));
export const { CLI, QUIET, desktop, serve }: Rig = Object.assign({}, ...parts);

export async function onDesktop<T>(work: (desk: Desk) => Promise<T>): Promise<T> {
  const desk = await desktop();
  return work(desk).finally(() => desk.close());
}
