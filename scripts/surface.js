// Rewrites api/ and the manual's reference from the build. A test fails when they are out of date, so that a change to the
// surface shows in review.
import { writeFileSync } from 'node:fs';
import { generatedFiles } from './surface/files.js';

for (const [path, text] of Object.entries(await generatedFiles())) writeFileSync(path, text);
