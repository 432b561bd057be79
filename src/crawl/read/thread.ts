import { workerData } from 'node:worker_threads';
import { prepareReading } from '../../extract/libraries.js';
import { readInTime } from '../../extract/limits.js';
import type { PageJob, Visit } from '../../model/page.js';
import { type ReadTask, readWithin } from './read.js';

// The pool puts its own data first.
const job: PageJob = workerData[1];
await prepareReading(Object.values(job.types));

export default (task: ReadTask): Visit => readWithin<never>(readInTime, task, job);
