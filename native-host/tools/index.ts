import { TabshotError } from '../../protocol/rpc/errors.ts';
import { pageClick, pagePress, pageScroll } from './actions.ts';
import { pageEvaluate, pageInspect, pagePicked, pageRequests } from './causes.ts';
import { pageEmulate } from './emulate.ts';
import { pageFill } from './fill.ts';
import { pageConsole, pageDialog } from './page-events.ts';
import { pageDrag, pageHover } from './pointer.ts';
import { pageCount, pageSnapshot, pageWait } from './reading.ts';
import { recordStart, recordStop } from './record.ts';
import { pageScreenshot } from './screenshot.ts';
import { pageObserve, sessionHandoff, sessionOutcome, vaultFill, vaultList } from './secrets.ts';
import { browserList, sessionEnd, sessionStart } from './sessions.ts';
import { pageSteps } from './steps.ts';
import { pageNavigate, tabClose, tabList, tabOpen } from './tabs.ts';
import type { HostTool, Tool } from './tool.ts';
import { pageUpload } from './upload.ts';

/** Every tool. The MCP list, the library's types and the reference page come from here. */
export const TOOLS = [
  browserList,
  tabList,
  tabOpen,
  tabClose,
  pageNavigate,
  pageScreenshot,
  pageEmulate,
  pageSnapshot,
  pageSteps,
  pageClick,
  pageFill,
  pageUpload,
  pagePress,
  pageHover,
  pageDrag,
  pageScroll,
  pageDialog,
  pageConsole,
  pageInspect,
  pageRequests,
  pageEvaluate,
  pagePicked,
  pageCount,
  pageWait,
  pageObserve,
  vaultList,
  vaultFill,
  sessionStart,
  sessionHandoff,
  sessionOutcome,
  sessionEnd,
] as const;

export const ALL_TOOLS: readonly Tool[] = TOOLS;
export const HOST_TOOLS: readonly HostTool[] = [
  ...ALL_TOOLS.filter((tool) => tool.reach !== 'client'),
  recordStart,
  recordStop,
];

export function toolNamed<Kind extends Tool>(name: string, among: readonly Kind[]): Kind {
  const tool = among.find((candidate) => candidate.name === name);
  if (!tool) throw new TabshotError('INVALID_INPUT', `There is no tool ${JSON.stringify(name.slice(0, 80))}.`);
  return tool;
}
