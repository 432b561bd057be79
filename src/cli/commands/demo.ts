import { type Command, Option } from 'commander';
import { SEASONS, type Season } from '../../demo/shop.js';
import { parsePort } from '../input/port.js';

export function register(program: Command): void {
  program
    .command('demo')
    .summary('watch a whole job on a bundled shop, offline')
    .description(
      'Review, pilot, run, export and report on a small shop that runs on this machine. It needs no network.',
    )
    .option('--dir <folder>', 'a new or empty folder for its files (default: a temporary one)')
    .addOption(
      new Option('--shop [season]', 'only serve the shop, to practise on')
        .choices(SEASONS)
        .preset('usual')
        .conflicts('dir'),
    )
    .option('--port <number>', 'the port, for --shop', parsePort, 8020)
    .addHelpText('after', '\nExamples:\n  mayfetch demo --dir chairs\n  mayfetch demo --shop sale')
    .action(async ({ dir, shop, port }: { dir?: string; shop?: Season; port: number }) => {
      const { serveShop, showDemo } = await import('../demo.js');
      await (shop ? serveShop(shop, port) : showDemo(dir));
    });
}
