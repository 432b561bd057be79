// axios under the gate: node examples/recipes/axios.js https://example.com/ https://example.com/shop/
import axios from 'axios';
import { openGate } from 'mayfetch/gate';

const gate = await openGate({ agent: 'ExampleBot', contact: 'https://example.com/bot' });
// Needs axios 1.12 or later. An earlier one ignores `env.fetch`, and goes round the gate.
const http = axios.create({ adapter: 'fetch', env: { fetch: gate.fetch } });

for (const url of process.argv.slice(2)) {
  try {
    const { data } = await http.get(url);
    console.log(`${url}: ${data}`);
  } catch (error) {
    // A refusal keeps its code, such as DISALLOWED.
    console.error(`${error.code}: ${error.message}`);
  }
}
await gate.close();
