import type { CallError } from "./bindings";
import { asError } from "./call";

/** Something being loaded. The last value stays on show while the next one loads. */
export class Query<Value> {
  value = $state.raw<Value>();
  error = $state.raw<CallError>();
  loading = $state(true);
  #reloads = $state(0);

  constructor(load: () => Promise<Value | undefined>, known?: Value) {
    this.value = known;
    $effect(() => {
      void this.#reloads;
      let current = true;
      const settle = (value?: Value, error?: CallError) => {
        if (current) [this.value, this.error, this.loading] = [value, error, false];
      };
      this.loading = true;
      load().then(settle, (thrown) => settle(undefined, asError(thrown)));
      return () => (current = false);
    });
  }

  /** It has nothing to show yet, not even an error. */
  get isAwaited() {
    return this.value === undefined && !this.error;
  }

  reload = () => void this.#reloads++;
}

/**
 * Loads now, and again whenever state that `load` reads before its first `await` changes. `known` shows meanwhile.
 * `load` gives undefined while it has nothing to ask yet.
 */
export function query<Value>(load: () => Promise<Value | undefined>, known?: Value): Query<Value> {
  return new Query(load, known);
}
