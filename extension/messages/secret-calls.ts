import type { Control } from '../../protocol/calls/act.ts';
import type { Allowance, Intent, Search, SeenDocument, SeenSelect, Wording } from '../../protocol/calls/secrets.ts';
import type { Point } from '../../protocol/model/geometry.ts';
import type { TokenKind } from '../../protocol/model/token-kinds.ts';
import type { FillNeed } from './form-calls.ts';

export interface Destination extends Allowance {
  /** The origin that the browser gave for this frame. A sandboxed document has the URL but not the origin. */
  origin: string;
}

export interface SecretOrder {
  destination: Destination;
  value: string;
  /** Whether the background can send real input. */
  trusted: boolean;
}

/** All that a fill tells of a secret: whether the field holds it afterwards. */
export interface SecretResult {
  kept: boolean;
}

export interface SecretCalls {
  observe: (_: null) => SeenDocument;
  wordings: (search: Search) => Wording[];
  matchingRefs: (search: Search) => string[];
  idsAndClasses: (_: null) => string[];
  optionsOf: (ref: string) => { select?: SeenSelect };
  intentOf: (action: { ref: string; isEnter: boolean }) => Intent;
  spotOnField: (field: { ref: string; kind: TokenKind }) => Point;
  /** Whether anything matches, visible or not. */
  has: (selector: string) => boolean;
  /** The field that `ref` is or labels, if it is for this kind of token. */
  secretFieldFor: (field: { ref: string; kind: TokenKind }) => Control;
  refuseOtherPage: (allowance: Allowance) => void;
  refuseFaint: (ref: string) => void;
  checkSecretField: (field: Destination & { ref: string }) => void;
  /** As `beginFill` and `resumeFill`. No step has a part of the value in it. */
  beginSecret: (order: SecretOrder & { ref: string }) => Promise<FillNeed | SecretResult>;
  resumeSecret: (_: null) => Promise<FillNeed | SecretResult>;
  wouldForward: (action: { typing?: { ref: string; text: string } }) => boolean;
}
