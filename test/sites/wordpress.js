import { execFile } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { startDaemon } from '../support/daemon.js';
import { tempFolder } from '../support/files.js';
import { describeUnless } from '../support/needs.js';
import { NGINX, startNginx } from '../support/nginx.js';
import { onPath } from '../support/programs.js';

export const THEMES = ['twentytwentyone', 'twentytwentythree'];

const ROOT = '/usr/share/wordpress';
const MARIADB = '/usr/sbin/mariadbd';
const FILES = [
  NGINX,
  MARIADB,
  onPath('php'),
  onPath('php-cgi'),
  ...THEMES.map((theme) => `${ROOT}/wp-content/themes/${theme}`),
];
const script = (name) => fileURLToPath(new URL(`wordpress/${name}`, import.meta.url));

const SUBJECTS = ['Herons', 'Moss & lichen', 'The café by the weir', 'Otters', 'A miller’s ledger'];

/** Newest first, as the blog lists them. */
export const POSTS = Array.from({ length: 45 }, (_, index) => {
  const number = 45 - index;
  const subject = SUBJECTS[number % SUBJECTS.length];
  const date = new Date(Date.UTC(2024, 0, 8 * number, 9, number)).toISOString().slice(0, 19);
  const slug = `walk-${number}`;
  return {
    title: `${subject}, walk ${number}`,
    slug,
    path: `/${date.slice(0, 4)}/${date.slice(5, 7)}/${slug}/`,
    date,
    category: number % 3 ? 'River' : 'Woods',
    text: `Walk ${number} took ${30 + number} minutes. The path was dry as far as the footbridge, and the light held until we turned for home.`,
  };
});

export function describeWithWordPress(name, suite) {
  const missing = !FILES.every((file) => file && existsSync(file));
  describeUnless(
    missing && "Debian's WordPress, with PHP, MariaDB and nginx (.ci/run lists the packages)",
    name,
    suite,
  );
}

/**
 * Debian's WordPress behind nginx, with `POSTS`, until the test file ends. It gives what `startNginx` does, with
 * `setTheme(name)`, and `php(code)` to run any other change inside WordPress.
 */
export async function startWordPress({ theme = THEMES[0] } = {}) {
  const folder = tempFolder();
  const [data, database, fastCgi] = ['data', 'db.sock', 'php.sock'].map((name) => join(folder, name));
  const site = await startNginx({
    root: ROOT,
    server: `location ~ ^/wp-(content|includes)/.*(?<!php)$ {}
      location / { fastcgi_pass unix:${fastCgi}; include /etc/nginx/fastcgi_params;
        fastcgi_param SCRIPT_FILENAME "${script('index.php')}"; }`,
  });
  const env = { WP_FOLDER: folder, WP_ORIGIN: site.origin };
  const runPhp = (...args) => promisify(execFile)('php', args, { env: { ...process.env, ...env } });
  const php = async (code) => (await runPhp('-r', `require '${script('boot.php')}'; ${code}`)).stdout;

  mkdirSync(data);
  // With no accounts and no InnoDB, it starts at once in an empty folder.
  const bare = '--no-defaults --skip-networking --skip-grant-tables --skip-innodb --default-storage-engine=MyISAM';
  const places = [`--datadir=${data}`, `--tmpdir=${folder}`, `--socket=${database}`, `--user=${userInfo().username}`];
  await Promise.all([
    startDaemon(MARIADB, [...bare.split(' '), ...places], { listens: database }),
    startDaemon('php-cgi', ['-b', fastCgi], { listens: fastCgi, env: { ...env, PHP_FCGI_MAX_REQUESTS: '0' } }),
  ]);
  await runPhp(script('install.php'), theme, JSON.stringify(POSTS));
  return { ...site, php, setTheme: (name) => php(`switch_theme('${name}');`) };
}
