/** Sent only with a challenge. `server: cloudflare` and `x-datadome: protected` come with ordinary pages too. */
const HEADERS: [vendor: string, name: string, value: RegExp][] = [
  ['Cloudflare', 'cf-mitigated', /challenge/i],
  ['Cloudflare', 'cf-chl-bypass', /^1/],
  ['AWS WAF', 'x-amzn-waf-action', /challenge|captcha|block/i],
  ['Vercel', 'x-vercel-mitigated', /challenge|deny/i],
  ['Vercel', 'x-vercel-challenge-token', /./],
  ['SiteGround', 'sg-captcha', /challenge/i],
  ['Sucuri', 'x-sucuri-block', /./],
  ['DataDome', 'x-dd-b', /^[1-9]/],
];

/** The evidence that a response is a challenge, whatever its status and body. Names are in lower case. */
export function challengeInHeaders(headers: Readonly<Record<string, string | undefined>>): string | undefined {
  const found = HEADERS.find(([, name, value]) => value.test(headers[name] ?? ''));
  return found && `The ${found[1]} header marks a challenge or block from ${found[0]}.`;
}
