const LINK = /<([^<>]*)>((?:[^<",]|"[^"]*")*)/g;
const RELATIONS = /;\s*rel\s*=\s*(?:"([^"]*)"|([^\s;]+))/i;

/** The references that a Link header (RFC 8288) gives for a relation. */
export function linksIn(header: string | undefined, relation: string): string[] {
  return [...(header ?? '').matchAll(LINK)].flatMap(([, reference = '', parameters = '']) => {
    const [, quoted, bare] = RELATIONS.exec(parameters) ?? [];
    return (quoted ?? bare ?? '').toLowerCase().split(/\s+/).includes(relation.toLowerCase()) ? reference : [];
  });
}
