const MAX_WITHHELD_MS = 1000;

/**
 * All of a body that is short and prompt, as an array. Any other is given from its start, to be read as it comes.
 * `read` gives the next chunk, or nothing at the end.
 */
export async function readAhead(
  read: () => Promise<Uint8Array | undefined>,
  maxBytes: number,
): Promise<Uint8Array[] | AsyncIterable<Uint8Array>> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<'late'>((resolve) => {
    timer = setTimeout(resolve, MAX_WITHHELD_MS, 'late');
  });
  const withheld: Uint8Array[] = [];
  let next = read();
  try {
    for (let length = 0; ; next = read()) {
      const chunk = await Promise.race([next, late]);
      if (chunk === undefined) return withheld;
      if (chunk === 'late' || length + chunk.length > maxBytes) break;
      length += chunk.length;
      withheld.push(chunk);
    }
  } finally {
    clearTimeout(timer);
  }
  return (async function* () {
    yield* withheld.splice(0);
    for (let chunk = await next; chunk; chunk = await read()) yield chunk;
  })();
}
