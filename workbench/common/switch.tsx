import type { JSX } from 'preact';
import { useState } from 'preact/hooks';

/** Shows a choice at once, while it is being saved. It gives way when the file's value changes, or the save is refused. */
export function useChoice<Value>(
  saved: Value,
  save: (value: Value) => Promise<unknown>,
): [Value, (value: Value) => Promise<void>] {
  const [choice, setChoice] = useState<{ value: Value; over: Value } | null>(null);
  if (choice && choice.over !== saved) setChoice(null);
  async function choose(value: Value): Promise<void> {
    setChoice({ value, over: saved });
    if ((await save(value)) === null) setChoice(null);
  }
  return [choice ? choice.value : saved, choose];
}

export function Switch(props: {
  label: string;
  isOn: boolean;
  onSwitch(isOn: boolean): Promise<unknown>;
}): JSX.Element {
  const [isOn, choose] = useChoice(props.isOn, props.onSwitch);
  return (
    <label class="switch">
      <input type="checkbox" checked={isOn} onChange={({ currentTarget }) => choose(currentTarget.checked)} />
      {props.label}
    </label>
  );
}
