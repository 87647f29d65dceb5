import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Span } from './json-text.js';
import { Marked } from './marked.js';

/** A box that scrolls, and opens at its mark. */
export function JsonView({ label, text, span }: { label: string; text: string; span?: Span }) {
  const box = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => {
    const mark = box.current?.querySelector('mark');
    if (box.current && mark) box.current.scrollTop = mark.offsetTop - box.current.clientHeight / 3;
  }, [text]);
  return (
    <pre ref={box} class="code json" tabIndex={0} role="group" aria-label={label}>
      <Marked text={text} span={span} />
    </pre>
  );
}
