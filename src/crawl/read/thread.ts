import { workerData } from 'node:worker_threads';
import { prepareReading } from '../../extract/libraries.js';
import type { PageJob, Visit } from '../../model/page.js';
import { type ReadTask, readWithinLimits } from './read.js';

// The pool puts its own data first.
const job: PageJob = workerData[1];
await prepareReading(Object.values(job.types));

export default (task: ReadTask): Visit => readWithinLimits(task, job);
