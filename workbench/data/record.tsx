import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { type Output, useAnswer } from '../api.js';
import { PageView } from '../build/page-view.js';
import { Cell } from '../common/cell.js';
import { Chart } from '../common/chart.js';
import { Dialog } from '../common/dialog.js';
import { Awaited } from '../common/states.js';
import { textOf, when } from '../common/words.js';

export type ShownRow = Output<'records'>['rows'][number];

interface Props {
  readonly id: string;
  readonly row: ShownRow;
  readonly columns: readonly string[];
  readonly keyName: string | undefined;
  onClose(): void;
}

export function RecordDialog({ id, row, columns, keyName, onClose }: Props): JSX.Element {
  const answer = useAnswer('history', { id, record: row.id });
  const [showsPage, setShowsPage] = useState(false);
  return (
    <Dialog title={showsPage ? 'The record’s page' : 'Record'} isWide={showsPage} onClose={onClose}>
      <p class="bar">
        <a href={row.url} target="_blank" rel="noreferrer">
          {row.url}
        </a>
        <button type="button" onClick={() => setShowsPage(!showsPage)}>
          {showsPage ? 'Back to the record' : 'Show the kept page'}
        </button>
      </p>
      {showsPage ? (
        <PageView id={id} url={row.url} />
      ) : (
        <>
          <dl class="record">
            {columns.map((column) => (
              <div key={column}>
                <dt>{column}</dt>
                <dd>{textOf(row.values[column]) || <span class="blank">empty</span>}</dd>
              </div>
            ))}
          </dl>
          <h3>History</h3>
          <Awaited answer={answer}>
            {(nights) =>
              nights.length > 1 ? (
                <History nights={nights} columns={columns} />
              ) : (
                <p class="soft">
                  No other accepted run has this record.{' '}
                  {keyName === '' && 'To trace a list’s records, choose what identifies them under Changes.'}
                </p>
              )
            }
          </Awaited>
        </>
      )}
    </Dialog>
  );
}

function History({ nights, columns }: { nights: Output<'history'>; columns: readonly string[] }): JSX.Element {
  const changing = columns.filter((column) => new Set(nights.map(({ values }) => textOf(values[column]))).size > 1);
  const ends = [when(nights[0]?.at ?? 0), when(nights.at(-1)?.at ?? 0)] as const;
  if (changing.length === 0)
    return (
      <p class="soft">
        The same in all {nights.length} runs since {ends[0]}.
      </p>
    );
  return (
    <>
      {changing.map((name) => {
        const points = nights.flatMap(({ at, values: { [name]: value } }) =>
          typeof value === 'number' ? [[Date.parse(at), value] as const] : [],
        );
        return points.length > 1 && <Chart key={name} title={name} series={[{ name, points }]} ends={ends} />;
      })}
      <div class="scroller">
        <table>
          <thead>
            <tr>
              <th>Run</th>
              {changing.map((column) => (
                <th key={column} class={typeof nights[0]?.values[column] === 'number' ? 'number' : undefined}>
                  {column}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {nights.toReversed().map(({ run, at, values }) => (
              <tr key={run}>
                <td>{when(at)}</td>
                {changing.map((column) => (
                  <Cell key={column} value={values[column]} />
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}
