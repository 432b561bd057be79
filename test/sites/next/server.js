// Next.js's own production server, on a socket file.
import { createServer } from 'node:http';
import { createRequire } from 'node:module';

const app = createRequire(import.meta.url)('next')({ dir: import.meta.dirname });
await app.prepare();
createServer(app.getRequestHandler()).listen(process.env.SOCKET);
