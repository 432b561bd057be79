import type { Part, Survey } from './survey.js';

/**
 * The sets of elements that one template seems to have made, each holding a link. They are alike in tag and leading
 * class, as are their parents, and lie equally deep: so the cards of a grid are one group, in however many rows.
 */
export function repeatedGroups({ parts }: Survey): Part[][] {
  const groups = new Map<string, Part[]>();
  function visit(parent: Part, parentKind: string, depth: number): void {
    const linked = parent.children.filter(({ firstLink, endLink }) => endLink > firstLink);
    const kinds = kindsOf(linked);
    for (const [at, part] of linked.entries()) {
      const kind = kinds[at] as string;
      const key = `${depth} ${parentKind} ${kind}`;
      const group = groups.get(key) ?? [];
      groups.set(key, group);
      group.push(part);
      visit(part, kind, depth + 1);
    }
  }
  for (const part of parts) if (!part.parent) visit(part, '', 0);
  return [...groups.values()];
}

/** Each sibling's tag, with the class that it shares with most of the others. */
function kindsOf(siblings: readonly Part[]): string[] {
  const classes = siblings.map(({ element: { name, attribs } }) =>
    (attribs.class?.replace(/\d+/g, '0').match(/\S+/g) ?? [])
      .filter((word) => !/(?:^|[-_])(?:odd|even|first|last|alt|active|(?:bg|row)0)$/.test(word))
      .map((word) => `${name}.${word}`),
  );
  const counts = new Map<string, number>();
  for (const own of classes) for (const kind of new Set(own)) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  const count = (kind: string) => counts.get(kind) ?? 0;
  return siblings.map(({ element }, at) =>
    (classes[at] as string[]).reduce((best, kind) => (count(kind) > count(best) ? kind : best), element.name),
  );
}
