import type { JSX } from 'preact';
import { useActor } from '../api.js';
import { Dialog } from '../common/dialog.js';
import { useChoice } from '../common/switch.js';
import { when } from '../common/words.js';
import type { ScreenProps } from '../project.js';
import { SettingInput } from '../settings.js';

const USUAL = {
  '': 'Only when I start it',
  '0 3 * * *': 'Every day at 03:00',
  '0 3 * * 1': 'Every Monday at 03:00',
  '0 3 1 * *': 'On the first of each month',
};

export function Schedule({ id, job, state, onClose }: ScreenProps & { onClose(): void }): JSX.Element {
  // A refusal has to show inside the dialog, which covers the page.
  const actor = useActor();
  const [cron, choose] = useChoice(job.settings.schedule, (text) => actor.act('set', { id, name: 'schedule', text }));
  return (
    <Dialog title="Schedule" onClose={onClose}>
      <fieldset>
        <legend>Run this job</legend>
        {Object.entries(USUAL).map(([value, label]) => (
          <label key={value} class="switch">
            <input type="radio" name="schedule" checked={cron === value} onChange={() => choose(value)} />
            {label}
          </label>
        ))}
      </fieldset>
      <div class="pair">
        <SettingInput
          id={id}
          job={job}
          actor={actor}
          name="schedule"
          label="Or as a cron pattern"
          isCode
          placeholder="0 3 * * *"
        />
        {job.nextSlot && <SettingInput id={id} job={job} actor={actor} name="timezone" label="Time zone" />}
      </div>
      {actor.error && (
        <p class="notice danger" role="alert">
          {actor.error}
        </p>
      )}
      {job.nextSlot && (
        <p class="caution">
          The next run is due on {when(job.nextSlot)}, your time. It starts only while this command is running:
          <br />
          <code>mayfetch schedule {JSON.stringify(state.file)}</code>
        </p>
      )}
    </Dialog>
  );
}
