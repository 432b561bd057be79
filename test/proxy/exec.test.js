import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runCli, startCli } from '../support/cli.js';
import { tempFolder } from '../support/files.js';
import { freePort } from '../support/ports.js';
import { exec, FLAGS, startProxy } from './support.js';

const node = (source) => [process.execPath, '-e', source];

test('streams and the exit code pass on, with a warning that no request came', async () => {
  const source = "process.stdin.pipe(process.stdout); console.error('said'); process.exitCode = 7";
  const { code, stdout, stderr } = await exec(node(source), { input: 'typed' });
  expect([code, stdout]).toEqual([7, 'typed']);
  expect(stderr).toMatch(/^said\nmayfetch: No request came through the proxy\./m);
});

test("flags after the program's name are the program's, even with no --", async () => {
  const { stdout } = await runCli(['exec', ...FLAGS, process.execPath, '--version']);
  expect(stdout.trim()).toBe(process.version);
});

test('the program gets no no_proxy, and its files hold no key and are gone afterwards', async () => {
  const TMPDIR = tempFolder();
  const source = `
    const files = fs.readdirSync(os.tmpdir(), { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const saved = files.map((file) => fs.readFileSync(path.join(file.parentPath, file.name))).join();
    console.log(JSON.stringify({ env: process.env, saved }))`;
  const { stdout } = await exec(node(source), {
    env: { TMPDIR, no_proxy: '*', NO_PROXY: '*', No_Proxy: '*', MINE: '1' },
  });
  const { env, saved } = JSON.parse(stdout);
  expect(Object.keys(env).filter((name) => /^no_proxy$/i.test(name))).toEqual([]);
  expect(env).toMatchObject({
    MINE: '1',
    HTTPS_PROXY: expect.stringMatching(/^http:\/\/mayfetch:\w{32}@127.0.0.1:\d+$/),
  });
  expect(saved).toContain('BEGIN CERTIFICATE');
  expect(saved).not.toContain('PRIVATE KEY');
  expect(readdirSync(TMPDIR)).toEqual([]);
});

test.each([
  ['SIGINT', "process.on('SIGINT', () => process.exit(5))", 5],
  ['SIGTERM', '', 143],
  ['SIGHUP', '', 129],
])('%s goes to the program, which decides the exit code', async (signal, handler, expected) => {
  const TMPDIR = tempFolder();
  const program = node(`${handler}; console.log('ready'); setTimeout(() => {}, 30_000)`);
  const { child, done } = startCli(['exec', ...FLAGS, '--', ...program], { env: { TMPDIR } });
  await once(child.stdout, 'data');
  child.kill(signal);
  expect((await done).code).toBe(expected);
  expect(readdirSync(TMPDIR)).toEqual([]);
});

test('a program that cannot be started, or a borrowed name, is bad input', async () => {
  expect(await exec(['no such program'])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/^mayfetch: Cannot start "no such program" \(ENOENT\)[^\n]*\n$/),
  });
  const borrowed = await exec(node("console.log('ran')"), { flags: ['--agent', 'Googlebot'] });
  expect([borrowed.code, borrowed.stdout]).toEqual([2, '']);
});

test("the gate never takes mayfetch's own proxy for the user's", async () => {
  const proxy = await startProxy();
  const port = await freePort();
  const refused = { code: 2, stdout: '', stderr: expect.stringContaining("http_proxy points to mayfetch's own proxy") };
  expect(await exec(node("console.log('ran')"), { env: proxy.variables })).toMatchObject(refused);
  const env = { http_proxy: `localhost:${port}` };
  expect(await runCli(['proxy', ...FLAGS, '--port', String(port)], { env })).toMatchObject(refused);
});

test('proxy prints settings for a shell, says when its port is taken, and clears up when stopped', async () => {
  const proxy = await startProxy();
  expect(proxy.settings).toContain('unset no_proxy\n');
  expect(existsSync(proxy.variables.SSL_CERT_FILE)).toBe(true);
  const second = await runCli(['proxy', ...FLAGS, '--port', proxy.port]);
  expect(second).toMatchObject({ code: 2, stderr: expect.stringContaining('Choose another --port') });
  expect((await proxy.stop()).code).toBe(0);
  expect(existsSync(proxy.variables.SSL_CERT_FILE)).toBe(false);
});
