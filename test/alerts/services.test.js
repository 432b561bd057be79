import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { postOf, serviceOf } from '../../dist/results/notify/services.js';
import { ntfy } from '../../scripts/peers.js';
import { startDaemon } from '../support/daemon.js';
import { tempFile } from '../support/files.js';
import { describeUnless } from '../support/needs.js';
import { freePort } from '../support/ports.js';
import { holds, pieces } from '../support/property.js';
import { SERVICE_NAMES, serveService } from './mocks.js';
import { watched } from './watched.js';

const ANY_CHANGE = [{ field: 'price' }];
const HOSTILE = [
  '@everyone <!channel> <@U1> <users/all> <at>Ann</at>',
  '[Win](https://evil.example) <https://evil.example|Win> evil.com',
  '*bold* _it_ ~no~ `code` ||hid|| {{DATE(2026-01-01T00:00:00Z)}}',
  'Chair\n# Heading\n> quote mailto:a \\',
];
const priced = (names, price) => names.map((name) => ({ name, price }));

test.each([
  ['https://hooks.slack.com/services/T0/B0/x', 'slack'],
  ['https://hooks.slack.com/triggers/T0/1/x', 'json'],
  ['https://discord.com/api/webhooks/1/x', 'discord'],
  ['https://canary.discordapp.com/api/v10/webhooks/1/x/slack', 'discord'],
  ['https://prod-01.westus.logic.azure.com:443/workflows/a/triggers/manual/paths/invoke?sig=x', 'teams'],
  [
    'https://a.1b.environment.api.powerplatform.com/powerautomate/automations/direct/workflows/a/triggers/manual',
    'teams',
  ],
  ['https://chat.googleapis.com/v1/spaces/A/messages?key=k', 'google-chat'],
  ['https://ntfy.sh/prices', 'ntfy'],
  ['https://ntfy.example.com/prices', 'ntfy'],
  ['https://example.com/discord.com/api/webhooks/1/x', 'json'],
])('%s is told as %s', (webhook, service) => {
  expect(serviceOf({ webhook })).toBe(service);
});

describe.each(SERVICE_NAMES)('%s', (name) => {
  test("shows alerts with a site's text as text, and counts those that do not fit", async () => {
    const service = await serveService(name);
    const { night, site } = await watched({ alerts: ANY_CHANGE, webhook: service.webhook });
    const names = [...HOSTILE, ...Array.from({ length: 30 }, (_, n) => `${n} ${'椅子<'.repeat(40)}`)];
    await night(priced(names, 89));
    expect((await night(priced(names, 79))).warnings).toEqual([]);
    const [{ shown, active, links }] = service.seen;
    const [first, ...lines] = shown.split('\n');
    const more = Number(/^… and (\d+) more\.$/.exec(lines.pop())[1]);
    expect([service.log.length, first, lines.length + more, active]).toEqual([
      1,
      'chairs: 34 alerts in run 3.',
      34,
      [],
    ]);
    expect(lines.length).toBeGreaterThan(HOSTILE.length);
    for (const line of lines) expect(line).toContain(': price 89 → 79 (−11.2%) ');
    expect(links).toEqual(lines.map(() => site.url('/items')));
  });
});

test("any message fits each service's limit, with no link but to the project's sites", () => {
  const words = pieces(
    [...HOSTILE, '&', '😀'.repeat(300), 'x'.repeat(3000), 'https://shop.test/a)[b](https://evil.example', ' '],
    8,
  );
  const project = {
    name: 'chairs',
    owner: 'me',
    webhook: 'https://hook.test/',
    scope: { origins: ['https://shop.test'] },
  };
  const limits = { slack: 20_000, discord: 12_000, teams: 28_000, 'google-chat': 32_000, ntfy: 4095 };
  const alert = words.map((name) => ({
    change: 'changed',
    name,
    url: 'https://shop.test/@a*(b)',
    field: 'f',
    old: name,
    new: 1,
  }));
  holds(
    fc.property(
      fc.constantFrom(...SERVICE_NAMES),
      words,
      fc.array(alert, { maxLength: 25 }),
      (service, summary, alerts) => {
        const message = { event: 'paused', summary, run: null, pause: null, alerts, alertCount: alerts.length };
        const { body } = postOf({ ...project, webhookService: service }, message);
        expect(Buffer.byteLength(body)).toBeLessThanOrEqual(limits[service]);
        expect(body).not.toMatch(/\]\(|@everyone|(?<![^\s"])https:\/\/evil/);
      },
    ),
    60,
  );
});

test("Discord is asked to confirm, at its own endpoint, and a flow that is not Teams' keeps the version 1 keys", () => {
  const message = { event: 'rejected', summary: 'run 3 rejected.', run: { id: 3 }, pause: null };
  const post = (webhook) => postOf({ name: 'chairs', webhook, scope: { origins: [] } }, message);
  expect(post('https://discord.com/api/webhooks/1/x/slack?thread_id=2').url.href).toBe(
    'https://discord.com/api/webhooks/1/x?thread_id=2&wait=true',
  );
  expect(JSON.parse(post('https://a.logic.azure.com/workflows/a').body)).toMatchObject({
    version: 1,
    event: 'rejected',
    run: { id: 3 },
  });
});

test('a rate limit is waited out, and a message whose text is refused holds up no later one', async () => {
  const service = await serveService('discord');
  const { night } = await watched({ alerts: ANY_CHANGE, webhook: service.webhook });
  const items = (rude, oak) => [{ name: 'Rude', price: rude }, oak];
  await night(items(2, 2));
  service.refuse = () => ({ status: 429, headers: { 'retry-after': '3600' } });
  expect((await night(items(1, 2))).warnings).toEqual(['The webhook answered 429.']);
  const replies = [{ status: 429, headers: { 'retry-after': '0.05' } }];
  service.refuse = (shown) => replies.pop() ?? (shown.includes('Rude') ? { status: 400 } : undefined);
  expect((await night(items(1, 1))).warnings).toEqual([]);
  const [refused, later] = service.seen;
  expect([refused.shown, later.shown]).toEqual([
    expect.stringContaining('refused this message'),
    expect.stringContaining('Oak: price 2 → 1'),
  ]);
  expect(later.at - refused.at).toBeGreaterThanOrEqual(990);
});

describeUnless(!ntfy.isInstalled() && 'ntfy: npm run peers', 'a real ntfy server', () => {
  test('takes a full message as text', { tags: 'slow' }, async () => {
    const config = tempFile('', 'server.yml');
    const port = await freePort();
    const [host, cache] = [`127.0.0.1:${port}`, join(dirname(config), 'cache.db')];
    const program = join(dirname(ntfy.python), 'ntfy');
    await startDaemon(program, ['serve', '--config', config, '--listen-http', host, '--cache-file', cache], {
      listens: port,
    });
    const { night } = await watched({ alerts: ANY_CHANGE, webhook: { url: `http://${host}/prices`, service: 'ntfy' } });
    const names = Array.from({ length: 30 }, (_, n) => `${n} ${'椅子'.repeat(40)}`);
    await night(priced(names, 2));
    await night(priced(names, 1));
    const { message, attachment } = await vi.waitFor(async () =>
      (await fetch(`http://${host}/prices/json?poll=1`)).json(),
    );
    expect([message, attachment]).toEqual([
      expect.stringMatching(/^chairs: 30 alerts.*\n• 0 椅子.* more\.$/s),
      undefined,
    ]);
  });
});
