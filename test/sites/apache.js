import { existsSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { startDaemon } from '../support/daemon.js';
import { tempFolder } from '../support/files.js';
import { describeUnless } from '../support/needs.js';
import { freePort } from '../support/ports.js';
import { homePage, meeting, pageOf, pathOf, pdfOf } from './apache/content.js';
import { ordinaryUser, writeFiles } from './harness/files.js';
import { startFront } from './harness/front.js';
import { firstItems, withStock } from './harness/stock.js';

export { pdfOf };

const APACHE = '/usr/sbin/apache2';
const MODULES = ['mpm_event', 'authz_core', 'autoindex', 'deflate', 'dir', 'filter', 'mime'];

export function describeWithApache(name, suite) {
  describeUnless(!existsSync(APACHE) && 'Apache (apt-get install apache2-bin)', name, suite);
}

const filesOf = (item) => ({ [pathOf(item)]: pageOf(item), [`/files/${item.file}`]: pdfOf(item) });

/**
 * Apache with mod_deflate, which adds "-gzip" to the ETag of each page that it compresses. It serves 14 meetings, and
 * an index of their PDFs at /files/. `directives` adds to its settings.
 */
export async function startApache({ directives = '' } = {}) {
  const folder = tempFolder();
  const root = join(folder, 'site');
  const port = await freePort();
  writeFiles(folder, {
    'mime.types': 'text/html html\napplication/pdf pdf\n',
    'apache.conf': `${MODULES.map((name) => `LoadModule ${name}_module /usr/lib/apache2/modules/mod_${name}.so`).join('\n')}
      Listen 127.0.0.1:${port}
      ServerName 127.0.0.1
      PidFile apache.pid
      DefaultRuntimeDir .
      ErrorLog error.log
      TypesConfig mime.types
      DocumentRoot "${root}"
      Options Indexes
      IndexOptions FancyIndexing HTMLTable VersionSort NameWidth=* Charset=UTF-8
      AddOutputFilterByType DEFLATE text/html
      ${directives}\n`,
  });
  const items = firstItems(14, meeting);
  writeFiles(root, Object.assign({ 'index.html': homePage(items) }, ...items.map(filesOf)));
  for (const item of items) {
    for (const path of Object.keys(filesOf(item)))
      utimesSync(join(root, path), new Date(item.date), new Date(item.date));
  }
  // -X keeps it to one process, so that stopping it leaves no child behind.
  await startDaemon(APACHE, ['-X', '-d', folder, '-f', 'apache.conf'], {
    listens: port,
    ...ordinaryUser(folder),
  });
  function publish({ before, after, items }) {
    for (const path of before ? Object.keys(filesOf(before)) : []) rmSync(join(root, path));
    writeFiles(root, { 'index.html': homePage(items), ...(after && filesOf(after)) });
  }
  return withStock(await startFront({ port }), { items, make: meeting, pathOf, publish });
}
