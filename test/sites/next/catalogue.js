import { readFileSync } from 'node:fs';

export const catalogue = () => JSON.parse(readFileSync(process.env.CATALOGUE, 'utf8'));
