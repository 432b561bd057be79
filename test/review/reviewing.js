import { loadProject, review } from 'mayfetch/scrape';
import { productPage, serveShop, shopProject } from '../support/shop.js';

export const CLEAR = { access: { status: 'clear' }, terms: { status: 'clear' }, dataRights: { status: 'clear' } };
export const robots = (...lines) => ['User-agent: *', ...lines].join('\n');

/** The shop and its project, set up for reviews. `routes` answer in the shop's place; `edit` undoes earlier edits. */
export async function shop(file = robots('Disallow: /admin/')) {
  const routes = {};
  const site = await serveShop({ robots: file });
  site.turn = ({ path }) => routes[path] ?? productPage(1);
  const project = shopProject(site, { rate: { interval: '8ms' }, review: CLEAR });
  const base = { ...project.settings };
  function edit({ scope, starts = ['/catalog/'], ...settings } = {}) {
    for (const key of Object.keys(project.settings)) delete project.settings[key];
    project.edit({
      ...base,
      scope: { ...base.scope, maxPages: 100, ...scope },
      start: starts.map((path) => ({ url: site.url(path), page: 'item' })),
      pages: { item: { fields: { name: { css: 'h1' } } } },
      ...settings,
    });
  }
  const load = async () => ({ ...(await loadProject(project.cwd)), store: 'memory' });
  edit();
  return Object.assign(site, {
    routes,
    edit,
    load,
    review: (options) => review(load(), options),
    cli: (...args) => project.cli('review', '--store', 'memory', ...args),
  });
}
