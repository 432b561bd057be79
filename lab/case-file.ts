import { Document } from 'yaml';
import type { ReaderRow } from './engine/jobs.js';
import { fileOf, type LabState } from './state.js';

/** `mayfetch test` reads no longer a case file. */
const MAX_BYTES = 2 ** 20;

/**
 * Saves the standard's answers as a file for `mayfetch test`. A robots.txt that this cannot hold is saved beside it, and
 * its name is returned.
 */
export function downloadCases(state: LabState, rows: readonly ReaderRow[]): string | null {
  const whole = new Blob([casesText('robots', state.robots, rows)]);
  // YAML holds only text, and U+FFFD there is taken for a badly saved file.
  if (state.saved === null && !state.robots.includes('\ufffd') && whole.size <= MAX_BYTES) {
    save('cases.yaml', whole);
    return null;
  }
  // A browser renames a download whose name is taken, and the cases would then read an older file.
  const name = `robots-${Date.now()}.txt`;
  save('cases.yaml', new Blob([casesText('file', name, rows)]));
  save(name, new Blob([fileOf(state)]));
  return name;
}

/** One case for each agent. They share the source through a YAML anchor. */
function casesText(key: 'robots' | 'file', source: string, rows: readonly ReaderRow[]): string {
  const answered = rows.filter((row) => 'standard' in row);
  const document = new Document();
  const shared = document.createNode(source);
  document.contents = document.createNode(
    [...new Set(answered.map(({ agent }) => agent))].map((agent, index) => {
      const urlsThatAre = (allowed: boolean): string[] | undefined => {
        const urls = answered
          .filter((row) => row.agent === agent && row.standard.allowed === allowed)
          .map(({ url }) => url);
        return urls.length > 0 ? urls : undefined;
      };
      return {
        name: `from the lab, as ${agent}`,
        [key]: index === 0 ? shared : document.createAlias(shared, key),
        agent,
        allowed: urlsThatAre(true),
        blocked: urlsThatAre(false),
      };
    }),
  );
  return `# Run with: mayfetch test cases.yaml\n${document.toString({ lineWidth: 0 })}`;
}

function save(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
