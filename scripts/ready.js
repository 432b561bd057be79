// Installs and builds whatever is missing or stale, so that `npm start` and `npm test` work on a fresh clone.
import './dependencies.js';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { changedAt } from './changed-at.js';

const filesIn = (folder) => [folder, ...readdirSync(folder, { recursive: true }).map((name) => join(folder, name))];
const inputs = [
  'package.json',
  'package-lock.json',
  'tsconfig.json',
  ...['src', 'lab', 'workbench', 'scripts'].flatMap(filesIn),
];

const builtAt = changedAt('dist/.built');
if (inputs.some((path) => changedAt(path) > builtAt)) await import('./build.js');
