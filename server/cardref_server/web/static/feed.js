// Talks to the server: JSON, and feeds of server-sent events.

const RETRY_MILLISECONDS = 4000;
const LOST = "the referee cannot be reached: trying again";

export async function fetchJson(path, options) {
  const response = await fetch(path, options).catch(() => Promise.reject(new Error(LOST)));
  if (response.status === 204) return null;
  const content = await response.json().catch(() => ({ error: "the referee is busy: try again later" }));
  if (!response.ok) throw new Error(content.error);
  return content;
}

// Calls the handler of each event's name, and `trouble` with words, or with null once all is well again.
// After a break the feed starts from its beginning. Returns a function that closes it.
export function listen(path, { trouble, ...handlers }) {
  let source, retry;
  let closed = false;

  function close() {
    closed = true;
    source.close();
    clearTimeout(retry);
  }

  async function explain() {
    // An EventSource does not say why it was refused.
    const stop = new AbortController();
    const response = await fetch(path, { signal: stop.signal }).catch(() => null);
    const refusal = response && !response.ok && (await response.json().catch(() => null));
    stop.abort();
    if (closed) return;
    trouble(refusal?.error ?? LOST);
    if (![404, 409].includes(response?.status)) retry = setTimeout(open, RETRY_MILLISECONDS);
  }

  function open() {
    source = new EventSource(path);
    source.onopen = () => trouble(null);
    source.onerror = () => {
      source.close();
      explain();
    };
    source.addEventListener("refused", (event) => {
      close();
      trouble(JSON.parse(event.data));
    });
    for (const [name, handle] of Object.entries(handlers)) {
      source.addEventListener(name, (event) => {
        if (name === "end") close();
        handle(JSON.parse(event.data));
      });
    }
  }

  open();
  return close;
}
