import type { JSX } from 'preact';
import { useState } from 'preact/hooks';

interface Props {
  readonly label: string;
  readonly value: string;
  readonly hint?: string;
  readonly placeholder?: string;
  readonly isCode?: boolean;
  onSave(text: string): Promise<unknown>;
}

/** Saves on Enter or on leaving. What is being typed, or was refused, stays whatever the file says meanwhile. */
export function SavedInput({ label, value, hint, placeholder, isCode, onSave }: Props): JSX.Element {
  const [draft, setDraft] = useState<{ text: string; savedOver?: string } | null>(null);
  if (draft?.savedOver !== undefined && draft.savedOver !== value) setDraft(null);
  async function save(text: string): Promise<void> {
    if (text.trim() === value) setDraft(null);
    else if ((await onSave(text.trim())) !== null)
      setDraft((last) => (last?.text === text ? { text, savedOver: value } : last));
  }
  return (
    <div class="saved">
      <label>
        {label}
        <input
          class={isCode ? 'code' : undefined}
          value={draft?.text ?? value}
          placeholder={placeholder}
          spellcheck={false}
          onInput={({ currentTarget }) => setDraft({ text: currentTarget.value })}
          onChange={({ currentTarget }) => save(currentTarget.value)}
          onKeyDown={({ key }) => key === 'Escape' && setDraft(null)}
        />
      </label>
      {hint && <p class="aside">{hint}</p>}
    </div>
  );
}
