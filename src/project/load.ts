import { existsSync, statSync } from 'node:fs';
import { dirname, join, parse, resolve } from 'node:path';
import { MayfetchError, quote } from '../errors.js';
import { columnsOf } from '../extract/columns.js';
import type { Graph } from '../extract/graph.js';
import { readYaml } from '../yaml/read.js';
import { compilePages, type Report } from './compile.js';
import { checkUrls, crossCheck } from './cross-checks.js';
import { refuseLostText } from './lost-text.js';
import { knownVersion, projectSchema } from './schema.js';
import { compileStarts, expandLists } from './starts.js';
import type { Project } from './types.js';
import { importWebScraper } from './web-scraper/import.js';

const PROJECT_FILE = 'mayfetch.yaml';

const checkedFile = knownVersion.pipe(projectSchema).transform((file, context) => {
  const report: Report = (path, message) => context.addIssue({ code: 'custom', path: [...path], message });
  const graph = { starts: compileStarts(file, report), pages: compilePages(file, report) };
  crossCheck(file, report);
  if (!file.webScraper) checkUrls(file, graph, report);
  return { ...file, graph };
});

/**
 * Reads and checks a project file. A folder means its mayfetch.yaml.
 * @throws `NO_PROJECT`, `UNREADABLE_FILE`, `INVALID_YAML` with each mistake's line and column, or `INVALID_WEB_SCRAPER`.
 */
export async function loadProject(path: string = PROJECT_FILE): Promise<Project> {
  const file = existsSync(path) && statSync(path).isDirectory() ? join(path, PROJECT_FILE) : path;
  if (!existsSync(file)) {
    throw new MayfetchError(
      'NO_PROJECT',
      `There is no project file at ${quote(file)}. Write one with "mayfetch init <url>", or give the path of yours.`,
    );
  }
  const { value, where } = await readYaml(file, checkedFile);
  await refuseLostText(file);
  const folder = dirname(resolve(file));
  let graph: Graph = { ...value.graph, starts: await expandLists(value.graph.starts, folder, value.scope) };
  if (value.webScraper) {
    ({ graph } = await importWebScraper(resolve(folder, value.webScraper), value.driver));
    checkUrls(value, graph, (path, message) => {
      throw new MayfetchError('INVALID_YAML', `${where(path)}: ${message}`);
    });
  }
  if (value.key !== null && !columnsOf(graph).includes(value.key)) {
    const message = `No field is named ${quote(value.key)}. Choose one of: ${columnsOf(graph).join(', ')}.`;
    throw new MayfetchError('INVALID_YAML', `${where(['key'])}: ${message}`);
  }

  const { name, owner, purpose, agent, scope, review, driver, pilot, quality, webhook, schedule } = value;
  const { interval, ...rate } = value.rate;
  const { latency, ...pause } = value.pause;
  const { timeout, ...browser } = value.browser;
  const { base, name: stem } = parse(file);
  const isFileStore = value.store !== null && value.store !== 'memory' && !value.store.includes('://');
  return {
    file: resolve(file),
    dataFolder: join(folder, '.mayfetch', base === PROJECT_FILE ? '' : stem),
    name,
    owner,
    purpose,
    agent,
    scope,
    rate: { intervalMs: interval, ...rate },
    review,
    driver,
    browser: { ...browser, timeoutMs: timeout, pageLoadDelayMs: value.pageLoadDelay },
    graph,
    pilot,
    quality,
    pause: { latencyMs: latency, ...pause },
    webhook,
    store: isFileStore ? resolve(folder, value.store ?? '') : value.store,
    schedule,
    key: value.key,
    ...(value.encoding && { encoding: value.encoding }),
    retention: value.retention,
  };
}
