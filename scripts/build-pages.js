import { writeFileSync } from 'node:fs';
import { build } from 'vite';
import { viteSingleFile } from 'vite-plugin-singlefile';

for (const root of ['lab', 'workbench']) {
  const { output } = await build({
    root,
    configFile: false,
    logLevel: 'warn',
    plugins: [viteSingleFile()],
    // A test runner's NODE_ENV must not turn this into a development build.
    oxc: { jsx: { development: false } },
    build: { write: false, modulePreload: false, license: { fileName: 'licenses.md' } },
  });
  const built = (name) => output.find(({ fileName }) => fileName === name).source;
  writeFileSync(`dist/${root}.html`, built('index.html'));
  writeFileSync(`dist/${root}.licenses.md`, built('licenses.md'));
}
