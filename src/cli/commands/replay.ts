import type { Command } from 'commander';
import { EXIT, raiseExit } from '../exit.js';
import { addProjectArgument, projectOf } from '../input/project-argument.js';
import { clearProgress, drawProgress } from '../output/progress-bar.js';
import { stopSignal } from '../stop-signal.js';
import { jsonLine, print } from '../terminal.js';

export function register(program: Command): void {
  const command = program
    .command('replay')
    .summary("make the last run again with today's selectors, and no request")
    .description(
      "Make the last run again from its kept pages, with today's selectors. It sends no request, and takes that run's place.",
    );
  addProjectArgument(command)
    .option('--json', 'print one JSON object')
    .addHelpText(
      'after',
      '\nExample:\n  mayfetch replay\n\nExit codes: 0 accepted, 1 rejected or nothing to replay, 2 bad input, 3 stopped.',
    )
    .action(async () => {
      const project = await projectOf(command);
      const [{ replay }, { runText }] = await Promise.all([
        import('../../job/replay.js'),
        import('../output/run-text.js'),
      ]);
      const run = await replay(project, { signal: stopSignal(), onProgress: drawProgress }).finally(clearProgress);
      await print(command.opts().json ? jsonLine({ outcome: run.state, run }) : runText({ run, pause: null }));
      if (run.state !== 'accepted') raiseExit(run.state === 'rejected' ? EXIT.no : EXIT.notNow);
    });
}
