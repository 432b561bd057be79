import { execFile } from 'node:child_process';
import { copyFileSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { DatabaseSync } from '@photostructure/sqlite';
import { gitea } from '../../scripts/peers.js';
import { startDaemon } from '../support/daemon.js';
import { describeUnless } from '../support/needs.js';
import { onPath } from '../support/programs.js';
import { apiAt, REPOSITORY, saveIssue } from './gitea/api.js';
import { ACCOUNTS, issue, LABELS } from './gitea/content.js';
import { copyOfBuild, ordinaryUser, sitesFile, writeFiles } from './harness/files.js';
import { startFront } from './harness/front.js';
import { firstItems, withStock } from './harness/stock.js';

const ISSUES = firstItems(55, issue);
const SOURCES = ['gitea.js', 'gitea/api.js', 'gitea/content.js', '../../scripts/peers.js'].map(sitesFile);

export function describeWithGitea(name, suite) {
  describeUnless((!gitea.isInstalled() || !onPath('git')) && 'Gitea (npm run peers) and git', name, suite);
}

/** Nothing here reaches outward: no update check, avatar service, mail, webhook or mirror. */
const settings = ({ folder, origin, keyed }) => `
APP_NAME = Pottery tools
[server]
PROTOCOL = http+unix
HTTP_ADDR = ${folder}/gitea.sock
ROOT_URL = ${origin}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
PATH = ${folder}/gitea.db
[security]
INSTALL_LOCK = true
DISABLE_WEBHOOKS = true
[service]
DISABLE_REGISTRATION = true
REQUIRE_SIGNIN_VIEW = ${keyed}
[oauth2]
ENABLED = false
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
[cron.update_checker]
ENABLED = false
[mirror]
ENABLED = false
[actions]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
[queue]
TYPE = immediate
`;

/** Readies a folder for Gitea. Gives `command(...args)`, which runs one of its commands there, and `serve()`. */
function giteaIn(folder, { origin = 'http://127.0.0.1', keyed = false } = {}) {
  // A copy, since the user that it runs as may have no way into our cache.
  const program = join(folder, 'gitea');
  copyFileSync(gitea.program('gitea'), program);
  writeFiles(folder, { 'custom/conf/app.ini': settings({ folder, origin, keyed }) });
  const options = {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder, USER: 'git', GITEA_WORK_DIR: folder },
    ...ordinaryUser(folder),
  };
  return {
    command: async (...args) => (await promisify(execFile)(program, args, options)).stdout.trim(),
    serve: () => startDaemon(program, ['web'], { ...options, listens: join(folder, 'gitea.sock') }),
  };
}

async function install(folder) {
  const { command, serve } = giteaIn(folder);
  const [owner] = ACCOUNTS;
  await command('migrate');
  for (const name of ACCOUNTS) {
    const account = [
      '--username',
      name,
      '--email',
      `${name}@example.com`,
      '--random-password',
      '--must-change-password=false',
    ];
    await command('admin', 'user', 'create', ...account, `--admin=${name === owner}`);
  }
  const newToken = (name, scopes) =>
    command('admin', 'user', 'generate-access-token', '--raw', '-u', owner, '-t', name, '--scopes', scopes);
  const tokens = { write: await newToken('write', 'all'), read: await newToken('read', 'read:issue,read:repository') };
  writeFiles(folder, { 'tokens.json': JSON.stringify(tokens) });

  const stop = await serve();
  const api = apiAt(join(folder, 'gitea.sock'), tokens.write);
  await api('POST /user/repos', {
    name: 'kiln',
    description: 'Plans and logs the firing of a kiln.',
    auto_init: true,
    readme: 'Default',
  });
  for (const [name, color] of Object.entries(LABELS)) await api(`POST /repos${REPOSITORY}/labels`, { name, color });
  for (const after of ISSUES) await saveIssue(api, { after });
  await stop('SIGTERM');
  rmSync(join(folder, 'gitea'));
  spreadDates(join(folder, 'gitea.db'));
}

/** The API dates everything now. This gives issue N the Nth day of 2024, and its comments the hours after. */
function spreadDates(file) {
  const database = new DatabaseSync(file);
  database.exec(`
    UPDATE issue SET created_unix = unixepoch('2023-12-31 09:00') + 86400 * "index";
    UPDATE issue SET updated_unix = created_unix + 43200, closed_unix = is_closed * (created_unix + 43200);
    UPDATE comment SET created_unix = (SELECT created_unix FROM issue WHERE issue.id = issue_id) + 60 * id;
    UPDATE comment SET updated_unix = created_unix;`);
  database.close();
}

/**
 * Gitea, with 55 issues in /potter/kiln, 20 to a page. `token` may read its API, as `Authorization: token …`.
 * With `keyed`, nothing is served without it.
 */
export async function startGitea({ keyed = false } = {}) {
  const folder = await copyOfBuild('gitea', SOURCES, install);
  const socketPath = join(folder, 'gitea.sock');
  const site = await startFront({ socketPath });
  await giteaIn(folder, { origin: site.origin, keyed }).serve();
  const tokens = JSON.parse(readFileSync(join(folder, 'tokens.json'), 'utf8'));
  const api = apiAt(socketPath, tokens.write);
  return withStock(Object.assign(site, { token: tokens.read }), {
    items: ISSUES,
    make: issue,
    pathOf: ({ id }) => `${REPOSITORY}/issues/${id}`,
    publish: (change) => saveIssue(api, change),
  });
}
