import type { Command } from 'commander';
import { Comparison } from '../../readers/compare/comparison.js';
import { findWitnesses } from '../../readers/compare/search.js';
import { addFetchOptions, type FetchOptions } from '../input/fetch-options.js';
import { parsePort } from '../input/port.js';
import { loadRobots } from '../input/robots-source.js';
import { type Preload, serveLab } from '../lab-server.js';
import { print } from '../terminal.js';

interface LabOptions extends FetchOptions {
  readonly port: number;
}

export function register(program: Command): void {
  const command = program
    .command('lab')
    .summary("see every reader's answer in a web page")
    .description('Serve the lab on loopback until stopped, loaded with a robots.txt or, without one, an example.')
    .argument('[file-or-site]', 'a robots.txt, or any URL on a site')
    .option('--agent <token>', 'the agent that the page opens with (default: ExampleBot)')
    .option('--port <number>', 'the port; 0 takes a free one', parsePort, 0);
  addFetchOptions(command)
    .addHelpText('after', '\nExamples:\n  mayfetch lab\n  mayfetch lab https://example.com --agent ExampleBot')
    .action(async (from: string | undefined, options: LabOptions) => {
      const url = await serveLab(options.port, from === undefined ? null : await preload(from, options));
      await print(`The lab is at ${url}\nPress Ctrl-C to stop.\n`);
    });
}

async function preload(from: string, options: LabOptions): Promise<Preload> {
  const { agent = 'ExampleBot' } = options;
  const { bytes, notes, status } = await loadRobots(from, options);
  const page = status === null ? null : new URL(from);
  const witnesses = findWitnesses(new Comparison(bytes, agent)).splits.map(({ url }) => url);
  return {
    file: Buffer.from(bytes).toString('base64'),
    agent,
    urls: [...new Set([page ? page.pathname + page.search : '/', ...witnesses])].join('\n'),
    notes: notes.join(' '),
  };
}
