import type { JSX } from 'preact';
import type { ComparedAnswer, ComparedUrl } from '../../src/readers/compare/comparison.js';
import type { ReaderId } from '../../src/readers/types.js';
import type { ReaderTable } from '../engine/jobs.js';
import { MAX_URLS } from '../state.js';
import { Explained } from './explained.js';
import { agentName, type Cell, VerdictCell, verdictOf } from './verdict.js';

const HEADINGS: Readonly<Record<ReaderId, readonly [name: string, note: string]>> = {
  rfc9309: ['RFC 9309', 'the standard'],
  'python-3.10': ['Python 3.10', 'built in'],
  'python-3.15': ['Python 3.15', 'built in'],
  'protego-0.5': ['Protego 0.5', 'Scrapy'],
  'robots-parser-3': ['robots-parser', 'Crawlee'],
  google: ['Google', 'open source'],
};

export interface Choice {
  readonly row: ComparedUrl & { readonly agent: string };
  readonly answer: ComparedAnswer;
}

/** The chosen cell or, until one is chosen, the one most worth explaining. */
export function choiceIn({ rows }: ReaderTable, cell: Cell | null): Choice | undefined {
  const all = rows.flatMap((row) => ('answers' in row ? row.answers.map((answer) => ({ row, answer })) : []));
  return (
    all.find(({ row, answer }) => row.url === cell?.url && row.agent === cell.agent && answer.reader === cell.reader) ??
    all.find(({ answer }) => answer.split?.kind === 'unsafe') ??
    all.find(({ answer }) => answer.split) ??
    all[0]
  );
}

interface Props {
  readonly table: ReaderTable;
  readonly choice: Choice | undefined;
  readonly cell: Cell | null;
  onChoose(cell: Cell): void;
}

export function ReadersView({ table, choice, cell, onChoose }: Props): JSX.Element {
  if (table.rows.length === 0)
    return <p class="empty">Add a URL, or let “Find disagreements” make some from the rules.</p>;
  const namesAgents = table.rows.some(({ agent }) => agent !== table.agent);
  return (
    <Explained cell={cell}>
      {table.urlCount > MAX_URLS && (
        <p class="caution">
          Only the first {MAX_URLS} of {table.urlCount} URLs are in the table and its case file.
        </p>
      )}
      <table class="answers readers">
        <thead>
          <tr>
            <th scope="col">URL</th>
            {Object.values(HEADINGS).map(([name, note]) => (
              <th scope="col" key={name}>
                {name} <small>{note}</small>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {table.rows.map((row) => (
            <tr key={`${row.agent} ${row.url}`}>
              <th scope="row">
                {row.url}
                {namesAgents && <small> as {agentName(row.agent)}</small>}
              </th>
              {'error' in row ? (
                <td class="problem" colSpan={Object.keys(HEADINGS).length}>
                  {row.error}
                </td>
              ) : (
                row.answers.map((answer) => (
                  <VerdictCell
                    key={answer.reader}
                    heading={HEADINGS[answer.reader][0]}
                    allowed={answer.allowed}
                    kind={answer.split?.kind}
                    chosen={answer === choice?.answer}
                    onChoose={() => onChoose({ agent: row.agent, url: row.url, reader: answer.reader })}
                  />
                ))
              )}
            </tr>
          ))}
        </tbody>
      </table>
      {table.intervalMs !== null && (
        <p class="aside">
          The site also asks {table.agent} for {table.intervalMs / 1000} s between requests.
        </p>
      )}
      {choice && <Why {...choice} namesAgent={namesAgents} />}
    </Explained>
  );
}

const MEANING = {
  unsafe: 'Unsafe: it fetches what the site forbade.',
  'over-cautious': 'Over-cautious: it skips what the site allowed.',
  throws: 'It gives no answer.',
};

function Why({
  row: { agent, url, standard },
  answer: { reader, allowed, line, split },
  namesAgent,
}: Choice & { namesAgent: boolean }): JSX.Element {
  const [name] = HEADINGS[reader];
  return (
    <div class={`why ${split?.kind ?? ''}`} role="status">
      <h3>
        {name} {allowed === null ? 'throws on' : allowed ? 'allows' : 'blocks'} <code>{url}</code>
        {namesAgent && ` for ${agentName(agent)}`}
        {line !== null && ` by line ${line}`}
      </h3>
      {split && (
        <p>
          <strong>{MEANING[split.kind]}</strong> {split.reason}
        </p>
      )}
      <p>
        {reader !== 'rfc9309' &&
          (split ? `By the standard it is ${verdictOf(standard.allowed)}. ` : 'The standard agrees. ')}
        {standard.reason}
      </p>
    </div>
  );
}
