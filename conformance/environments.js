import { condaEnvironment } from '../scripts/conda.js';

/** The conda-forge packages behind each real reader that is written in Python. */
export const PACKAGES = {
  'python-3.10': ['python=3.10.12'],
  'python-3.15': ['python=3.15.1'],
  // Protego leans on urllib.parse, so its answers for a path that starts with // depend on the Python beneath it.
  'protego-0.5': ['python=3.10.12', 'protego=0.5.0'],
};

export const isInstalled = (id) => condaEnvironment(PACKAGES[id]).isInstalled();

/** The interpreter that holds this reader, installed on first use. */
export function pythonFor(id) {
  const environment = condaEnvironment(PACKAGES[id]);
  environment.install('or pass --reader robots-parser-3, which needs no Python');
  return environment.python;
}
