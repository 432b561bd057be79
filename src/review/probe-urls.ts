import type { Gate } from '../gate/types.js';
import type { Project } from '../project/types.js';

type MayProbe = (url: URL) => boolean;

export interface ProbeUrl {
  readonly url: URL;
  /** Where the site, not the owner, gave the URL. */
  readonly foundOn?: string;
}

const FROM_SITEMAP = 3;
const SITEMAP_TIME_MS = 30_000;

/** The pages that the project names; failing those, a few from its sitemap; failing those, where its patterns begin. */
export async function probeUrls(
  project: Project,
  gate: Gate,
  mayProbe: MayProbe,
  signal: AbortSignal | undefined,
): Promise<ProbeUrl[]> {
  const named = namedUrls(project, mayProbe);
  if (named.length > 0) return named;
  const listed = await listedUrls(project, gate, mayProbe, signal);
  if (listed.length > 0) return listed;
  const { origins, paths } = project.scope;
  return paths
    .map((pattern) => pattern.replace(/\*.*|\$$/, '') || '/')
    .flatMap((root) => origins.map((origin) => ({ url: new URL(origin + root) })))
    .filter(({ url }) => mayProbe(url));
}

/** One of each origin and page type comes before a second of any. */
function namedUrls({ graph, pilot }: Project, mayProbe: MayProbe): ProbeUrl[] {
  const seen = new Map<string, number>();
  return [...graph.starts, ...pilot.urls]
    .flatMap((entry) => ('url' in entry ? { url: new URL(entry.url), page: entry.page } : []))
    .filter(({ url }) => mayProbe(url))
    .map(({ url, page }) => {
      const kind = `${url.origin} ${page}`;
      const turn = seen.get(kind) ?? 0;
      seen.set(kind, turn + 1);
      return { url, turn };
    })
    .sort((a, b) => a.turn - b.turn);
}

async function listedUrls(
  { graph, scope }: Project,
  gate: Gate,
  mayProbe: MayProbe,
  signal: AbortSignal | undefined,
): Promise<ProbeUrl[]> {
  const [source] = graph.starts.flatMap((start) => ('sitemap' in start ? start.sitemap : []));
  if (!source) return [];
  const { sitemapUrls } = await import('../sitemap/index.js');
  const { urls, ...filters } = source;
  const timeout = AbortSignal.timeout(SITEMAP_TIME_MS);
  const options = { ...filters, signal: AbortSignal.any(signal ? [signal, timeout] : [timeout]) };
  const found: ProbeUrl[] = [];
  try {
    for await (const entry of sitemapUrls(gate, urls.length > 0 ? urls : scope.origins, options)) {
      const url = new URL(entry.url);
      if (mayProbe(url) && found.push({ url, foundOn: entry.sitemap }) === FROM_SITEMAP) break;
    }
  } catch (error) {
    if (!timeout.aborted) throw error;
  }
  return found;
}
