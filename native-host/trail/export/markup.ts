/** Finished HTML. Only `html` makes it, so any other string that reaches a report is escaped. */
export interface Markup {
  readonly source: string;
}

type Part = Markup | string | number | false | null | undefined | Part[];

function sourceOf(part: Part): string {
  if (Array.isArray(part)) return part.map(sourceOf).join('');
  if (part === false || part === null || part === undefined) return '';
  if (typeof part === 'object') return part.source;
  // A report can be printed to a terminal, and a direction override could make a URL read as another.
  return String(part)
    .replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`)
    .replace(/[^\P{Cc}\n]|[\u202a-\u202e\u2066-\u2069]/gu, ' ');
}

export function html(literals: TemplateStringsArray, ...parts: Part[]): Markup {
  return { source: literals.map((literal, index) => literal + sourceOf(parts[index])).join('') };
}
