// The answers of the tools in causes.ts.
import type { PageName } from '../../protocol/calls/act.ts';
import type { Inspection } from '../../protocol/model/inspection.ts';
import type { HeaderValues, RequestSummary } from '../../protocol/model/request.ts';

export interface InspectAnswer extends Inspection {
  warnings: string[];
}

export interface ListedRequest extends RequestSummary {
  /** The start of each body, for a script's latest requests and those that have failed. */
  requestStart?: string;
  responseStart?: string;
}

export interface RequestList {
  requests: ListedRequest[];
  warnings: string[];
}

export interface RequestDetails extends RequestSummary {
  requestHeaders?: HeaderValues;
  requestBody?: string;
  responseHeaders?: HeaderValues;
  responseBody?: string;
  warnings: string[];
}

/** The list, or with an `id` that request's details. */
export type RequestsAnswer = Partial<RequestList & RequestDetails> & { warnings: string[] };

export interface ScriptValue {
  /** `undefined` comes as null. */
  value: unknown;
  /** The value is the start of its JSON, as text. */
  truncated?: true;
}

/** An element as it was when the user pointed at it. */
export interface PickedElement extends PageName, Inspection {
  tab: number;
  note: string;
}

export interface PickedAnswer {
  elements: PickedElement[];
  warnings: string[];
}
