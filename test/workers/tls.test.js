import { expect, onTestFinished, test } from 'vitest';
import { describeWithOpenssl, selfSigned } from '../support/certificate.js';
import { runCli, startCli } from '../support/cli.js';
import { describeWithRedis, startRedis } from '../support/redis.js';
import { serveShop, shopProject } from '../support/shop.js';

describeWithRedis('workers over rediss://', () => {
  describeWithOpenssl('with a password and a database number', () => {
    test('an untrusted certificate is named, and a trusted one serves a run', { timeout: 90_000 }, async () => {
      const { key, cert } = selfSigned('IP:127.0.0.1');
      const { port, stop } = await startRedis();
      await stop();
      const tls = ['--tls-port', `${port}`, '--tls-cert-file', cert, '--tls-key-file', key, '--tls-auth-clients', 'no'];
      await startRedis([...tls, '--requirepass', 'hunter@2']);
      const store = `rediss://:hunter%402@127.0.0.1:${port}/3`;
      const refused = await runCli(['worker', store]);
      expect(refused).toMatchObject({ code: 3, stderr: expect.stringContaining('certificate that is not trusted') });

      const env = { NODE_EXTRA_CA_CERTS: cert, MAYFETCH_STORE: store };
      const worker = startCli(['worker'], { env });
      onTestFinished(() => worker.child.kill('SIGKILL'));
      const { cwd } = shopProject(await serveShop({ products: 2 }), { keepPages: false });
      const run = await runCli(['run', '--workers', '--json'], { cwd, env });
      worker.child.kill();
      const served = await worker.done;
      expect([run.code, served.code, served.stdout]).toEqual([0, 0, expect.stringContaining('after 3 pages')]);
      expect(JSON.stringify([refused, run, served])).not.toContain('hunter');
    });
  });
});
