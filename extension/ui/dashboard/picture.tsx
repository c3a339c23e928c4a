import type { ComponentChildren, VNode } from 'preact';
import type { Point } from '../../../protocol/geometry.ts';
import type { FrameRef } from '../../../protocol/trail.ts';
import { useFrameUrl } from './model/frames.ts';

export function Thumbnail({ frame }: { frame: FrameRef }): VNode | null {
  const url = useFrameUrl(frame.id, 'thumbnail');
  return url ? <img src={url} alt="" /> : null;
}

interface Props {
  frame: FrameRef;
  label: string;
  point?: Point | null;
  children?: ComponentChildren;
}

/** A frame at the size of its container, with the click marked. It has its shape before its pixels have come. */
export function Picture({ frame, label, point, children }: Props): VNode {
  const url = useFrameUrl(frame.id, 'full');
  const { width, height } = frame;
  return (
    <span class="picture" style={{ '--ratio': width / height }}>
      {url && <img src={url} alt={label} draggable={false} />}
      {children}
      {point && (
        <span class="point" style={{ left: `${(100 * point.x) / width}%`, top: `${(100 * point.y) / height}%` }} />
      )}
    </span>
  );
}
