import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Span } from './json-text.js';
import { Marked, scrollToMark } from './marked.js';

/** A box that scrolls, and opens at its mark. */
export function JsonView({ label, text, span }: { label: string; text: string; span?: Span }) {
  const box = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => scrollToMark(box.current), [text]);
  return (
    <pre ref={box} class="code json" tabIndex={0} role="group" aria-label={label}>
      <Marked text={text} span={span} />
    </pre>
  );
}
