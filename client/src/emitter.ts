export type Listener<Arguments extends unknown[]> = (...values: Arguments) => void;

/** What a listener throws is thrown again later, so that it cannot leave a frame half applied. */
export function shielded(callListener: () => void): void {
  try {
    callListener();
  } catch (error) {
    queueMicrotask(() => {
      throw error;
    });
  }
}

/** Typed events. `Events` maps each name to its listeners' arguments. */
export class Emitter<Events extends Record<keyof Events, unknown[]>> {
  readonly #listeners: { [Name in keyof Events]?: readonly Listener<Events[Name]>[] } = {};

  /** Returns a function that removes the listener. */
  on<Name extends keyof Events>(name: Name, listener: Listener<Events[Name]>): () => void {
    this.#listeners[name] = [...(this.#listeners[name] ?? []), listener];
    return () => {
      this.#listeners[name] = this.#listeners[name]?.filter((other) => other !== listener);
    };
  }

  /** The arguments of the next such event. */
  next<Name extends keyof Events>(name: Name): Promise<Events[Name]> {
    return new Promise((resolve) => {
      const stop = this.on(name, (...values) => {
        stop();
        resolve(values);
      });
    });
  }

  /** @internal */
  emit<Name extends keyof Events>(name: Name, ...values: Events[Name]): void {
    const listeners = this.#listeners[name];
    if (!listeners) return;
    for (const listener of listeners) shielded(() => listener(...values));
  }
}
