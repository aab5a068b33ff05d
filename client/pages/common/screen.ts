/** Builds a part of the page. It must stop its work when `closed` aborts. */
export type Screen = (closed: AbortSignal) => HTMLElement;

/** Returns a function that shows one screen at a time in `host`, until `outer` aborts. */
export function screensIn(host: HTMLElement, outer?: AbortSignal): (screen: Screen) => void {
  let current = new AbortController();
  if (outer) until(outer, () => current.abort());
  return (screen) => {
    current.abort();
    current = new AbortController();
    host.replaceChildren(screen(current.signal));
  };
}

/** Shows a screen that fills the whole page. */
export const show = screensIn(document.body.appendChild(document.createElement("main")));

/** Calls `stop` when `closed` aborts. */
export function until(closed: AbortSignal, stop: () => void): void {
  closed.addEventListener("abort", stop);
}

/** Calls `act` now, and then at each interval until `closed` aborts. */
export function repeat(closed: AbortSignal, intervalMs: number, act: () => void): void {
  const timer = setInterval(act, intervalMs);
  until(closed, () => clearInterval(timer));
  act();
}

/**
 * Loads data and shows it, again after each pause. Returns a function that reloads at once. An
 * answer is dropped if a later request has been made. `pauseMs` may depend on how long a load took.
 */
export function poll<Data>(
  closed: AbortSignal,
  pauseMs: number | ((tookMs: number) => number),
  job: { load: () => Promise<Data>; show: (data: Data) => void; fail: (error: unknown) => void },
): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let rounds = 0;
  const run = () => {
    const [round, start] = [++rounds, performance.now()];
    const ending =
      <Value>(act: (value: Value) => void) =>
      (value: Value) => {
        if (closed.aborted || round !== rounds) return;
        const tookMs = performance.now() - start;
        timer = setTimeout(run, typeof pauseMs === "number" ? pauseMs : pauseMs(tookMs));
        act(value);
      };
    clearTimeout(timer);
    if (!closed.aborted) job.load().then(ending(job.show), ending(job.fail));
  };
  run();
  return run;
}
