import fc from 'fast-check';
import { classifyPage } from 'mayfetch/scrape';
import { describe, expect, test } from 'vitest';
import { challengeOn } from '../../dist/extract/classify.js';
import { holds, pieces } from '../support/property.js';
import { describeWithData } from '../support/shared.js';
import { page as parsed, savedPages } from './pages.js';

const url = 'https://shop.example/p/1';
const kindOf = (body, rest) => classifyPage({ url, body, ...rest }).kind;
const page = (title, body) => `<!doctype html><html><head><title>${title}</title></head><body>${body}</body></html>`;

const LOGIN = '<form><input name=user><input type=password name=pass><button>Go</button></form>';
const CAPTCHA = '<div class="g-recaptcha"></div>';
const COMMENT = `<form><textarea name=comment></textarea><p>Prove you are human</p>${CAPTCHA}</form>`;
const SCRIPT = '<script src="/app.js"></script>';
const PRODUCT = '<h1>Blue kettle</h1><p>£24.00</p><a href="/">Back</a>';
const LISTING = '<h1>Kettles</h1><ul><li><a href="/p/1">Blue</a><li><a href="/p/2">Red</a></ul>';
const PROSE = `<p>${'The kettle boils a litre of water in three minutes. '.repeat(120)}</p>`;

const CASES = {
  content: {
    'a plain product': page('Blue kettle', PRODUCT + SCRIPT),
    'a plain listing': page('Kettles', LISTING + SCRIPT),
    'a login box in the header': page('Kettles', `<header><h2>Sign in</h2>${LOGIN}</header>${LISTING}`),
    'a bare login box above a listing': page('Kettles', `<h3>Sign in</h3>${LOGIN}${LISTING}`),
    'a bare login box below a product': page('Blue kettle', PRODUCT + LOGIN),
    'a CAPTCHA on a comment form': page('Kettles', LISTING + COMMENT),
    'a product named like a challenge': page('Access Denied', '<h1>Access Denied</h1><p>$9.99</p>'),
    'a product named like a login': page('Login notebook', `<header>${LOGIN}</header><h1>Login notebook</h1>$4`),
    'an article on challenges': page('Are you a robot?', `<h1>Are you a robot?</h1><code>_cf_chl_opt</code>${PROSE}`),
    "a vendor's sensor on a real page": page('Kettles', `${LISTING}<script src="/_Incapsula_Resource?SWJ=1"></script>`),
    'an empty result': page('Search', `<p>No results.</p>${SCRIPT}`),
    'a card that flips': page('Kettles', `<div style="backface-visibility: hidden">${PRODUCT}</div>${SCRIPT}`),
    'a body hidden until it loads': `<body style="display:none" hidden>${PRODUCT}${SCRIPT}`,
    'a part that React streams': page('Kettles', `<p>Loading…</p><div hidden id="S:1a">${PRODUCT}</div>${SCRIPT}`),
    'a part hidden until found': page('Kettles', `<div hidden=until-found>${PRODUCT}</div>${SCRIPT}`),
    'a guide to authentication': page('Authentication', '<h1>Authentication</h1><p>Send your key with each call.</p>'),
    'a guide to a command': page('Login', '<h1>Login</h1><pre>kettle login</pre>'),
    JSON: '{"items":[]}',
  },
  challenge: {
    'a notice with a contraction': page('Blocked', '<p>You’ve been blocked by network security.</p>'),
    Cloudflare: page('Un instant…', '<script>window._cf_chl_opt={}</script>'),
    DataDome: page('shop.example', '<script src="https://ct.captcha-delivery.com/c.js"></script>'),
    PerimeterX: page('Shop', '<div id="px-captcha"></div>'),
    Kasada: '<script>window.KPSDK={}</script>',
    "a site's own words": page('Shop', '<p>We have detected unusual traffic from your network.</p>'),
    'words in German': page('Shop', '<h1>Shop</h1><p>Bitte bestätigen Sie, dass Sie kein Roboter sind.</p>'),
    'a CAPTCHA alone': page('Shop', `<form>${CAPTCHA}</form>`),
    'a block': page('Access Denied', '<h1>Access Denied</h1>Reference #18.1'),
  },
  login: {
    'a titled form': page('Sign in | Shop', LOGIN),
    'a form alone': page('Shop', LOGIN),
    'a form in Japanese': page('ログイン', `<h1>会員の方</h1>${LOGIN}<h2>初めての方</h2>`),
    'a form among menus': page('Shop', `<nav>${'<a href="/">Kettles</a>'.repeat(80)}</nav><h1>Anmelden</h1>${LOGIN}`),
    'a form with a CAPTCHA': page('Log in', LOGIN + CAPTCHA),
    'a demand with no form': page('Shop', '<h1>Authentication required</h1>'),
    'single sign-on': page('Authentication', '<a href="/sso">Sign in with your school</a>'),
    'a first step with no password': page('Shop', '<h1>Sign in</h1><form><input type=email></form>'),
  },
  shell: {
    'an empty root': page('Shop', `<noscript>Turn on JavaScript.</noscript><div id=root></div>${SCRIPT}`),
    'a loading notice': page('Shop', `<div id=app>Loading…</div>${SCRIPT}`),
    'an empty template': page('Shop', '<nav><a href="/">Home</a></nav><main></main><footer>© Shop</footer>'),
    'no body': '',
  },
};

describe.each(Object.entries(CASES))('%s', (kind, cases) => {
  test.each(Object.entries(cases))('%s', (_, body) => expect(kindOf(body)).toBe(kind));
});

describe('the response', () => {
  test.each([new Headers({ 'cf-mitigated': 'challenge' }), { 'CF-Mitigated': ['challenge'] }])(
    'headers %o',
    (headers) => {
      expect(classifyPage({ url, headers, body: '' })).toEqual({
        kind: 'challenge',
        reason: expect.stringContaining('cf-mitigated'),
      });
    },
  );

  test("a vendor's everyday headers prove nothing", () => {
    expect(kindOf(PRODUCT, { headers: { server: 'cloudflare', 'x-datadome': 'protected' } })).toBe('content');
  });

  test.each([
    [401, undefined, 'login'],
    [429, undefined, 'content'],
    [302, '/users/sign_in?next=/p/1', 'login'],
    [302, 'https://login.shop.example/', 'login'],
    [302, '/sorry/index?continue=x', 'challenge'],
    [302, '/blog/login-tips', 'content'],
    [302, '/p/2?from=/login', 'content'],
  ])('%i to %s is %s', (status, location, kind) => {
    expect(kindOf('', { status, headers: { location } })).toBe(kind);
  });

  test('bytes are read in their own encoding', () => {
    const bytes = Buffer.from(`\ufeff${page('Вход', LOGIN)}`, 'utf16le');
    expect(classifyPage({ url, body: bytes }).reason).toContain('Вход');
    expect(kindOf(new Uint8Array(bytes).buffer)).toBe('login');
  });

  test('a body that was not awaited is refused', () => {
    expect(() => kindOf(Promise.resolve(''))).toThrow(expect.objectContaining({ code: 'INVALID_PAGE' }));
  });
});

describe('the check that outranks a marker', () => {
  const isChallenge = (body, status, headers) => challengeOn(parsed(body), status, headers) !== null;

  test.each(
    Object.entries({
      ...CASES.challenge,
      'a heading and a check': page('Just a moment...', '<h1>shop.example</h1><p>Checking your browser.</p>'),
      'a heading alone': page('Shop', '<h1>Verify you are human</h1>'),
      'a heading and a CAPTCHA': page('Shop', `<h1>Security check</h1><p>Thanks for waiting.</p>${CAPTCHA}`),
    }),
  )('finds %s', (_, body) => expect(isChallenge(body)).toBe(true));

  test.each(
    Object.entries({
      ...CASES.content,
      'a novel with no price': page('Access Denied', '<h1>Access Denied</h1><p>A novel by a locksmith.</p>'),
      "a glossary's entry": page('CAPTCHA', '<h1>CAPTCHA</h1><p>A test by which sites verify that you are human.</p>'),
      'a short help page': page(
        'Help',
        `<h1>Ordering</h1><p>We may ask you to solve the captcha.</p>${PROSE.slice(0, 200)}`,
      ),
      'a sign-up box': page('News', `<h1>News</h1><form><input name=email>Prove you are human${CAPTCHA}</form>`),
      "a vendor's passive script": page(
        'Open',
        '<h1>Open</h1><script src="/cdn-cgi/challenge-platform/scripts/jsd/main.js"></script>',
      ),
    }),
  )('passes %s', (_, body) => expect(isChallenge(body)).toBe(false));

  test("takes one phrase as enough in an error's page", () => {
    expect(isChallenge('<h1>Access denied</h1><p>Write to the owner.</p>', 503)).toBe(true);
  });

  test.each([
    [200, 'cf-mitigated', 'challenge'],
    [202, 'x-amzn-waf-action', 'challenge'],
    [405, 'x-amzn-waf-action', 'captcha'],
    [202, 'sg-captcha', 'challenge'],
    [429, 'x-vercel-mitigated', 'challenge'],
  ])('finds %i with %s, whatever the body', (status, name, value) => {
    expect(['', PRODUCT + PROSE].map((body) => isChallenge(body, status, { [name]: value }))).toEqual([true, true]);
  });
});

test('no mix of everyday widgets turns a product into something else', () => {
  const widgets = pieces([LOGIN, COMMENT, CAPTCHA, SCRIPT, '<h2>Sign in</h2>', '<a href="/login">Log in</a>'], 4);
  holds(
    fc.property(widgets, widgets, (above, below) => {
      expect(kindOf(page('Blue kettle', above + PRODUCT + below))).toBe('content');
    }),
  );
});

describeWithData('saved pages', () => {
  test('each has the kind of its label, and only challenges outrank a marker', { timeout: 120_000 }, () => {
    for (const { name, body } of savedPages()) {
      const [folder, label] = name.split('/');
      if (folder === 'pages') expect(kindOf(body), name).toBe(label);
      expect.soft(challengeOn(parsed(body)) !== null, name).toBe(label === 'challenge');
    }
  });
});
