// Reads streams off the main thread, and hands their bytes over about twenty times a second, with their arrival times.
// A token a packet would otherwise wake the page hundreds of times a second.
const BATCH_MS = 49;
// The page copies each batch, and would keep the memory that a huge one took.
const MAX_BATCH_BYTES = 500_000;

onmessage = async ({ data: [url, headers, body], ports: [port] }) => {
  const connection = new AbortController();
  port.onmessage = () => connection.abort();
  let chunks = [], marks = [], size = 0, timer;

  function flush() {
    clearTimeout(timer);
    timer = size ? setTimeout(flush, BATCH_MS) : undefined;
    if (!size) return;
    const bytes = new Uint8Array(size);
    chunks.reduce((at, chunk) => (bytes.set(chunk, at), at + chunk.length), 0);
    port.postMessage([bytes, new Float64Array(marks)], [bytes.buffer]);
    [chunks, marks, size] = [[], [], 0];
  }

  try {
    const response = await fetch(url, { method: 'POST', headers, body, signal: connection.signal, referrerPolicy: 'no-referrer' });
    port.postMessage([response.status, response.headers.get('content-type'), response.headers.get('retry-after')]);
    for (let reader = response.body.getReader(), read; !(read = await reader.read()).done; ) {
      chunks.push(read.value);
      marks.push((size += read.value.length), Date.now());
      if (!timer || size > MAX_BATCH_BYTES) flush();
    }
  } catch {
    // To the page, a broken connection and a closed one are the same.
  }
  flush();
  port.postMessage(null);
  port.close();
};

postMessage('ready');
