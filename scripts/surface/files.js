import { projectJsonSchema } from '../../dist/project/schema.js';
import { commandSurface, helpTexts } from './commands.js';
import { librarySurface } from './library.js';
import { commandsPage, keysPage } from './reference.js';

/** The committed files that are made from the build, by path. */
export async function generatedFiles() {
  const texts = await helpTexts();
  return {
    'api/library.txt': librarySurface(),
    'api/commands.txt': commandSurface(texts),
    'docs/reference/commands.md': commandsPage(texts),
    'docs/reference/keys.md': keysPage(projectJsonSchema()),
  };
}
