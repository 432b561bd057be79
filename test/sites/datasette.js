import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { datasette } from '../../scripts/peers.js';
import { atEnd } from '../support/cleanup.js';
import { startDaemon } from '../support/daemon.js';
import { tempFolder } from '../support/files.js';
import { describeUnless } from '../support/needs.js';
import { writeFiles } from './harness/files.js';
import { startFront } from './harness/front.js';
import { firstItems, pick, withStock } from './harness/stock.js';

const SPECIES = [
  'Field maple',
  'Hornbeam',
  'London plane',
  'Rowan',
  'Small-leaved lime',
  'Silver birch',
  'Wild cherry',
];
const WARDS = ['Abbey', 'Castle', 'Millbrook', 'Quayside', 'St Anne’s'];
const STREETS = ['Cooper Street', 'Weir Lane', 'The Butts', 'Rope Walk', 'Tanner’s Row', 'Priory Road'];
const CONDITIONS = ['good', 'good', 'fair', 'poor'];
const NOTES = [null, null, 'Lifts the pavement', null, 'Pruned, "hard", in spring', null, 'Stem <10 cm & staked', null];

const SCHEMA = `
  CREATE TABLE species (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
  CREATE TABLE trees (
    id INTEGER PRIMARY KEY, address TEXT NOT NULL, ward TEXT NOT NULL, species INTEGER NOT NULL REFERENCES species (id),
    planted INTEGER, height REAL NOT NULL, condition TEXT NOT NULL, note TEXT
  );`;
const METADATA = {
  title: 'Street trees of Harbury',
  databases: { town: { tables: { trees: { facets: ['ward', 'species', 'condition'] } } } },
};

/** A tree in a town that does not exist. */
const tree = (id) => ({
  id,
  address: `${1 + ((id * 13) % 97)} ${pick(STREETS, id)}`,
  ward: pick(WARDS, id),
  species: pick(SPECIES, id),
  planted: id % 9 === 0 ? null : 1950 + ((id * 11) % 70),
  height: 2.5 + ((id * 7) % 45) / 2,
  condition: pick(CONDITIONS, id),
  note: pick(NOTES, id),
});

export function describeWithDatasette(name, suite) {
  describeUnless(!datasette.isInstalled() && 'Datasette (npm run peers)', name, suite);
}

/** Datasette, with 340 trees at /town/trees, 100 to a page. An item's `species` is the name behind its foreign key. */
export async function startDatasette() {
  const folder = tempFolder();
  const database = new DatabaseSync(join(folder, 'town.db'));
  atEnd(() => database.close());
  database.exec(SCHEMA);
  const insert = database.prepare(`INSERT OR REPLACE INTO trees
    VALUES (:id, :address, :ward, (SELECT id FROM species WHERE name = :species), :planted, :height, :condition, :note)`);
  const items = firstItems(340, tree);
  database.exec('BEGIN');
  for (const name of SPECIES) database.prepare('INSERT INTO species (name) VALUES (?)').run(name);
  for (const item of items) insert.run(item);
  database.exec('COMMIT');

  writeFiles(folder, { 'metadata.json': JSON.stringify(METADATA) });
  const socketPath = join(folder, 'datasette.sock');
  // Datasette drops a facet that takes long to count, so a busy machine would change the pages.
  const limits = ['sql', 'facet', 'facet_suggest'].flatMap((name) => ['--setting', `${name}_time_limit_ms`, '10000']);
  const args = ['serve', 'town.db', '--metadata', 'metadata.json', '--uds', socketPath, ...limits];
  await startDaemon(datasette.program('datasette'), args, { cwd: folder, listens: socketPath });
  const publish = ({ before, after }) =>
    after ? insert.run(after) : database.prepare('DELETE FROM trees WHERE id = ?').run(before.id);
  return withStock(await startFront({ socketPath }), {
    items,
    make: tree,
    pathOf: ({ id }) => `/town/trees/${id}`,
    publish,
  });
}
