import { looksLikeLoginUrl } from './address.js';
import { namesOf, type Outline } from './outline.js';
import { ACCOUNT, PRICE, SIGN_IN, SIGN_IN_TOPIC } from './wording.js';

// Characters of own text. A sign-in page may carry help and terms, but not an article's worth.
const HELP = 5000;
const BLURB = 1200;
const PROMPT = 400;
/** "Customer login" names a page; "Why the login form is dead, and what comes next" is a headline. */
const NAME_WORDS = 6;

const asksToSignIn = (text: string): boolean => SIGN_IN.test(text) && text.split(' ').length <= NAME_WORDS;
const aboutAccount = (text: string): boolean => SIGN_IN.test(text) || ACCOUNT.test(text);

/** A page about signing in gives no way to do it. */
function isGuide({ fields, links, hasCode }: Outline, name: string): boolean {
  const offers = (link: string): boolean => asksToSignIn(link) && !SIGN_IN_TOPIC.test(link);
  return fields.length === 0 && (hasCode || (SIGN_IN_TOPIC.test(name) && !links.some(offers)));
}

export function loginInPage(page: Outline, url: string): string | undefined {
  const { text, headings, password } = page;
  if (text.length > HELP) return undefined;
  if (password && looksLikeLoginUrl(url))
    return 'The address is that of a sign-in page, and the page asks for a password.';

  const names = namesOf(page);
  const priced = PRICE.test(text);
  const topics = headings.filter((heading) => !aboutAccount(heading.text));
  // A login box may have a heading of its own, above the one that names the page.
  const ownTopic = topics.some(({ tag, afterPassword }) => tag === 'h1' && afterPassword);
  const name = names.find(asksToSignIn);
  const titled = name !== undefined && page.title.includes(name);
  const called = `The page calls itself "${name?.slice(0, 80)}"`;
  if (name && password && (titled || (password === 'own' && !ownTopic && (!priced || headings[0]?.tag === 'h1')))) {
    if (password === 'own' || !priced) return `${called} and asks for a password.`;
  }
  if (priced) return undefined;

  if (!password) {
    // Single sign-on, and forms that ask for the password on a second page.
    if (text.length > PROMPT || page.links.length > 15) return undefined;
    if (name && !isGuide(page, name)) return `${called} and has little other text.`;
    const demand =
      /(?:must|need to|please) (?:be )?(?:log|sign)(?:ged|ed)?[ -]?in to (?:continue|view this page|access)/i.exec(
        text,
      );
    return demand ? `The page says "${demand[0]}" and has little other text.` : undefined;
  }
  if (password !== 'own' || ownTopic) return undefined;
  const otherLinks = page.links.filter((link) => !aboutAccount(link)).length;
  const announced = headings.some((heading) => asksToSignIn(heading.text)) || names.some(aboutAccount);
  if (announced && text.length < BLURB && topics.length <= 3 && otherLinks < 30) {
    return 'A sign-in form is the main thing on the page.';
  }
  if (
    text.length < PROMPT &&
    otherLinks < (topics.length ? 3 : 12) &&
    !topics.some(({ afterPassword }) => afterPassword)
  ) {
    return 'The page asks for a password and has little else.';
  }
  return undefined;
}
