import type { Span } from '../shared/json-text.js';
import { Marked } from '../shared/marked.js';

interface Props {
  text: string;
  span?: Span;
  tone: 'good' | 'bad';
  onEdit: (text: string) => void;
  onSubmit: () => void;
}

/** A textarea cannot mark text, so a copy behind it carries the mark, and gives it its height. */
export const BodyEditor = ({ text, span, tone, onEdit, onSubmit }: Props) => (
  <div class={`editor marks-${tone}`}>
    <div class="editor-layers">
      <pre aria-hidden="true">
        <Marked text={`${text} `} span={span} />
      </pre>
      <textarea
        aria-label="Request body"
        title="Edit the body, then run it with Ctrl+Enter"
        spellcheck={false}
        value={text}
        onInput={({ currentTarget }) => onEdit(currentTarget.value)}
        onKeyDown={({ key, ctrlKey, metaKey }) => {
          if (key === 'Enter' && (ctrlKey || metaKey)) onSubmit();
        }}
      />
    </div>
  </div>
);
