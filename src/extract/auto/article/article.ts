import { selectOne } from '../../css.js';
import type { Page } from '../../document.js';
import { textOf } from '../../text.js';

export interface Article {
  readonly title: string | null;
  readonly author: string | null;
  readonly published: string | null;
  readonly text: string | null;
  readonly markdown: string | null;
}

export function articleOn({ root }: Page): Article {
  const [heading, body] = ['h1', 'article'].map((css) => selectOne(css, root));
  return {
    title: heading ? textOf(heading) : null,
    author: selectOne('meta[name=author]', root)?.attribs.content ?? null,
    published: selectOne('time[datetime]', root)?.attribs.datetime ?? null,
    text: body ? textOf(body) : null,
    markdown: null,
  };
}
