import type { JSX } from 'preact';
import { type Output, useAnswer } from './api.js';
import { Awaited } from './common/states.js';

interface Props {
  readonly id: string;
  readonly state: Output<'state'>;
}

const AROUND = 3;

function Lines({ text, marked = null }: { text: string; marked?: number | null }): JSX.Element {
  const from = marked === null ? 0 : Math.max(marked - 1 - AROUND, 0);
  const lines = text
    .trimEnd()
    .split(/\r\n?|\n/)
    .slice(from, marked === null ? undefined : marked + AROUND);
  return (
    <ol class="lines" start={from + 1}>
      {lines.map((line, at) => (
        <li key={at} class={from + at + 1 === marked ? 'marked' : undefined}>
          {line}
        </li>
      ))}
    </ol>
  );
}

export function FileText({ id, state }: Props): JSX.Element {
  const answer = useAnswer('source', { id }, { basis: state.version });
  return <Awaited answer={answer}>{(text) => <Lines text={text} />}</Awaited>;
}

export function BrokenFile({ id, state }: Props): JSX.Element {
  const { value: text } = useAnswer('source', { id }, { basis: state.version });
  return (
    <main class="narrow">
      <h2>The project file needs mending</h2>
      <p class="lead">
        Edit <code>{state.file}</code> and save it. This page goes on by itself, and changes nothing meanwhile.
      </p>
      {state.mistakes.map(({ line, message }) => (
        <section key={message} class="card" role="alert">
          <p>
            {line !== null && <b>Line {line}: </b>}
            {message}
          </p>
          {text !== undefined && line !== null && <Lines text={text} marked={line} />}
        </section>
      ))}
    </main>
  );
}
