import { sourceTests } from './sources.js';

sourceTests('fast');
