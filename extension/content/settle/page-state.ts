import type { PageState } from '../../messages/settle-calls.ts';
import { readScreen } from '../dom/screen.ts';
import { documentScroller, viewportRect } from '../dom/scrollers.ts';

export function readPageState(): PageState {
  const { width, height } = viewportRect();
  const root = documentScroller();
  return {
    ...readScreen(root),
    client: { width, height },
    content: root.content(),
    embedded: document.contentType === 'application/pdf',
  };
}
