import type { Command } from 'commander';

type LoadCommand = () => Promise<{ register(program: Command): void }>;

/** In the order of `--help`, which loads them all. Otherwise only the command that was asked for is loaded. */
export const COMMANDS = new Map<string, LoadCommand>([
  // One line for each command.
  ['check', () => import('./check.js')],
  ['compare', () => import('./compare.js')],
  ['lint', () => import('./lint.js')],
  ['diff', () => import('./diff.js')],
  ['test', () => import('./test.js')],
  ['lab', () => import('./lab.js')],
  ['sitemap', () => import('./sitemap.js')],
  ['hosts', () => import('./hosts.js')],
  ['exec', () => import('./exec.js')],
  ['proxy', () => import('./proxy.js')],
  ['workbench', () => import('./workbench.js')],
  ['init', () => import('./init.js')],
  ['try', () => import('./try.js')],
  ['review', () => import('./review.js')],
  ['pilot', () => import('./pilot.js')],
  ['run', () => import('./run.js')],
  ['replay', () => import('./replay.js')],
  ['repair', () => import('./repair.js')],
  ['status', () => import('./status.js')],
  ['export', () => import('./export.js')],
  ['report', () => import('./report.js')],
  ['worker', () => import('./worker.js')],
  ['schedule', () => import('./schedule.js')],
  ['demo', () => import('./demo.js')],
]);
