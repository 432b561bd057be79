// The proxy beside a direct connection, over HTTPS on loopback. The site, the proxy and this client each have a process.
import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { Agent, ProxyAgent, request } from 'undici';

const LANES = 8;
const ROUNDS = 5;
const REQUESTS = 2000;
const GIBIBYTE = () => Readable.from(Array(2 ** 14).fill(Buffer.alloc(2 ** 16)));
const PAGES = {
  '/robots.txt': ['text/plain', 'User-agent: *\nDisallow: /private\n'],
  '/json': ['application/json', JSON.stringify(Array(42).fill({ name: 'Chair', id: 1 }))],
  '/html': ['text/html', `<title>Shop</title><h1>Chairs</h1>${'<p><a href="/chair">Chair</a> £12.50</p>'.repeat(24)}`],
};

async function site(key, cert) {
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (incoming, response) => {
    if (incoming.method === 'PUT') return incoming.resume().on('end', () => response.end());
    const [type, body] = PAGES[incoming.url] ?? ['application/octet-stream'];
    response.setHeader('content-type', type);
    return body ? response.end(body) : GIBIBYTE().pipe(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  process.on('disconnect', process.exit).send(`https://127.0.0.1:${server.address().port}`);
}

const PROBE = `process.on('disconnect', process.exit).on('message', () => {
  gc();
  process.send({ ...process.resourceUsage(), ...process.memoryUsage() });
})`;

async function startProxy(cert, store) {
  const flags = `--agent BenchBot --contact bot@example.com --interval 0 --concurrency ${LANES}`.split(' ');
  const child = fork(new URL('../bin/mayfetch.js', import.meta.url), ['proxy', ...flags, '--store', store], {
    execArgv: ['--expose-gc', '--import', `data:text/javascript,${encodeURIComponent(PROBE)}`],
    env: { NODE_EXTRA_CA_CERTS: cert },
    silent: true,
  });
  const settings = String(await once(child.stdout, 'data'));
  const setting = (name) => new RegExp(`${name}=(.*)`).exec(settings)[1];
  return {
    dispatcher: new ProxyAgent({
      uri: setting('https_proxy'),
      requestTls: { ca: readFileSync(setting('SSL_CERT_FILE')) },
    }),
    usage: async () => child.send('usage') && (await once(child, 'message'))[0],
  };
}

async function ask(url, options) {
  const { statusCode, body } = await request(url, options);
  if (statusCode !== 200) throw new Error(await body.text());
  await once(body.resume(), 'end');
}

async function rate(url, dispatcher) {
  const start = performance.now();
  let left = REQUESTS;
  const lane = async () => {
    while (left-- > 0) await ask(url, { dispatcher });
  };
  await Promise.all(Array.from({ length: LANES }, lane));
  return Math.round((REQUESTS * 1000) / (performance.now() - start));
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const cpuMs = ({ userCPUTime, systemCPUTime }) => (userCPUTime + systemCPUTime) / 1000;
const megabytes = (bytes) => Math.round(bytes / 1e6);

async function compare() {
  const folder = mkdtempSync(join(tmpdir(), 'mayfetch-bench-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  const [key, cert] = [join(folder, 'key.pem'), join(folder, 'cert.pem')];
  const signing = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=site -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', [...signing.split(' '), '-keyout', key, '-out', cert], { stdio: 'ignore' });
  const [origin] = await once(fork(new URL(import.meta.url), [key, cert]), 'message');
  const direct = new Agent({ connect: { ca: readFileSync(cert) } });
  const { dispatcher, usage } = await startProxy(cert, join(folder, 'store.sqlite'));

  for (const path of ['/json', '/html']) {
    // Taken in turns, so that other load on the machine falls on both alike.
    const rounds = [];
    while (rounds.length < ROUNDS) {
      const [alone, before] = [await rate(origin + path, direct), await usage()];
      const [proxied, after] = [await rate(origin + path, dispatcher), await usage()];
      rounds.push({ alone, proxied, cpu: (cpuMs(after) - cpuMs(before)) / REQUESTS, ...after });
    }
    const [alone, proxied, cpu] = ['alone', 'proxied', 'cpu'].map((name) => median(rounds.map((round) => round[name])));
    const sizes = (name) => rounds.map((round) => megabytes(round[name])).join(', ');
    console.log(`${path}: ${alone} a second direct, ${proxied} by the proxy, at ${cpu.toFixed(2)} ms of its CPU each`);
    console.log(`  after each round: ${sizes('heapUsed')} MB of heap; ${sizes('rss')} MB resident`);
  }
  await ask(`${origin}/large`, { dispatcher });
  console.log(`Peak after a download of 1 GiB: ${megabytes((await usage()).maxRSS * 1024)} MB resident`);
  await ask(`${origin}/large`, { dispatcher, method: 'PUT', body: GIBIBYTE() });
  console.log(`Peak after an upload of 1 GiB: ${megabytes((await usage()).maxRSS * 1024)} MB resident`);
  process.exit();
}

await (process.send ? site(...process.argv.slice(2)) : compare());
