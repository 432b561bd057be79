import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '../support/files.js';
import { testGate } from '../support/gate.js';
import { describeWithNginx, startNginx } from '../support/nginx.js';

describeWithNginx("nginx's limit_req, which answers 503", () => {
  test('slows the host until its pages are served, even with all of them queued at once', async () => {
    const root = tempFolder();
    writeFileSync(join(root, 'page'), 'ok');
    const nginx = await startNginx({
      root,
      http: 'limit_req_zone $binary_remote_addr zone=one:1m rate=20r/s;',
      server: 'location /page { limit_req zone=one; }',
    });
    const gate = await testGate({ intervalMs: 15, retryDelayMs: 100 });
    const answers = await Promise.all(Array.from({ length: 40 }, (_, page) => gate.read(nginx.url(`/page?${page}`))));

    const refused = (entries) => entries.filter(({ status }) => status !== 200).length;
    expect(refused(answers)).toBeLessThanOrEqual(2);
    expect(refused(nginx.log())).toBeLessThanOrEqual(15);
    expect(refused(nginx.log().slice(-15))).toBeLessThanOrEqual(2);
  });
});
