import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Desk } from '../desk.js';
import { Editor } from '../editor/editor.js';
import { useJob } from '../engine/use-job.js';
import { MAX_URLS, withEdit, withFile } from '../state.js';
import { Findings } from '../views/findings.js';
import { FilePicker } from './file-picker.js';
import { Finder } from './finder.js';
import type { Answers } from './use-answers.js';

/** The file with its findings, the agent and the URLs. */
export function Inputs({ desk, answers }: { desk: Desk; answers: Answers }): JSX.Element {
  const { state } = desk;
  const [reveal, setReveal] = useState<{ line: number } | null>(null);
  const lint = useJob('lint', state, []);
  const findings = lint.reply?.value;
  const list = useMemo(
    () => findings && <Findings findings={findings} onReveal={(line) => setReveal({ line })} />,
    [findings],
  );
  const open = (file: File): Promise<void> => desk.open(file, withFile);

  return (
    <section class="inputs">
      <div class="caption">
        <h2>robots.txt</h2>
        <FilePicker label="Open a file" onFile={open} />
      </div>
      <Editor
        label="robots.txt"
        text={state.robots}
        findings={findings}
        spotlight={answers.spotlight}
        reveal={reveal}
        onEdit={(robots, isNewFile) =>
          desk.change(isNewFile ? withFile(desk.state, { robots, saved: null }) : withEdit(desk.state, robots))
        }
        onFile={open}
      />
      <div class={lint.pending ? 'pending' : ''} aria-busy={lint.pending}>
        {list}
      </div>
      <label for="agent">Agent</label>
      <input
        id="agent"
        value={state.agent}
        spellcheck={false}
        autocapitalize="off"
        onInput={({ currentTarget }) => desk.change({ agent: currentTarget.value })}
      />
      <div class="caption">
        <label for="urls">URLs</label>
        <span id="urls-hint" class="aside">
          One to a line, up to {MAX_URLS}. Paths will do.
        </span>
      </div>
      <textarea
        id="urls"
        aria-describedby="urls-hint"
        rows={4}
        wrap="off"
        value={state.urls}
        spellcheck={false}
        autocapitalize="off"
        onInput={({ currentTarget }) => desk.change({ urls: currentTarget.value })}
      />
      <Finder desk={desk} onFound={answers.forgetChoice} />
    </section>
  );
}
