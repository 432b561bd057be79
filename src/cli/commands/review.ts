import { type Command, Option } from 'commander';
import type { Project } from '../../project/types.js';
import { EXIT, raiseExit } from '../exit.js';
import { addProjectArgument, projectOf } from '../input/project-argument.js';
import { table } from '../output/table.js';
import { jsonLine, print } from '../terminal.js';

interface ReviewFlags {
  readonly json?: boolean;
  readonly accept?: boolean;
  readonly history?: boolean;
}

const AFTER_HELP = `
Exits 0 for proceed, 1 for stop, ask or change, and 3 if a site cannot be asked now.

Examples:
  mayfetch review
  mayfetch review shop/mayfetch.yaml --accept`;

export function register(program: Command): void {
  const command = program
    .command('review')
    .summary('review whether a project should go ahead')
    .description(
      "Review a project's crawling rules, load, access controls, terms and data rights, and keep the result.",
    );
  addProjectArgument(command)
    .option(
      '--accept',
      'accept what has changed since the last "proceed", approve the other hosts that pages need, and ask hosts that objected again',
    )
    .addOption(new Option('--history', 'list the kept reviews, and request nothing').conflicts('accept'))
    .option('--json', 'print each review as one line of JSON')
    .addHelpText('after', AFTER_HELP)
    .action(async (_: unknown, flags: ReviewFlags) =>
      (flags.history ? history : review)(await projectOf(command), flags),
    );
}

async function review(project: Project, { accept, json }: ReviewFlags): Promise<void> {
  const [steps, { reviewText }] = await Promise.all([import('../../job/steps.js'), import('../output/review-text.js')]);
  const result = await steps.review(project, { accept });
  if (result.outcome !== 'proceed') raiseExit(result.notNow ? EXIT.notNow : EXIT.no);
  await print(json ? jsonLine(result) : reviewText(result));
}

async function history(project: Project, { json }: ReviewFlags): Promise<void> {
  const { listReviews } = await import('../../db/reviews.js');
  const reviews = await listReviews(project);
  if (json) return print(reviews.map(jsonLine).join(''));
  if (reviews.length === 0) return print('This project has no review yet. Make one with mayfetch review.\n');
  const rows = reviews.map(({ id, reviewedAt, owner, outcome, accepted, changes, reasons }) => [
    String(id),
    reviewedAt.replace(/\.\d+/, ''),
    owner,
    accepted ? `${outcome}, accepted` : outcome,
    (outcome === 'proceed' ? changes[0]?.message : reasons[0]) ?? '',
  ]);
  await print(table(['Review', 'When', 'Owner', 'Outcome', 'Why'], rows));
}
