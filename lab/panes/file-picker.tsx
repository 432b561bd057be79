import type { JSX } from 'preact';

export function FilePicker({ label, onFile }: { label: string; onFile(file: File): Promise<void> }): JSX.Element {
  return (
    <label class="pick">
      {label}
      <input
        type="file"
        onChange={async ({ currentTarget }) => {
          if (currentTarget.files?.[0]) await onFile(currentTarget.files[0]);
          // Otherwise choosing the same file again would be no change.
          currentTarget.value = '';
        }}
      />
    </label>
  );
}
