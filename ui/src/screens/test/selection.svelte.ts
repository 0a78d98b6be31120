import type { ModelRef, RunSettings } from "$lib/bindings";
import { call } from "$lib/call";
import { Remembered } from "$lib/remembered.svelte";

/** What the Test screen would run. The models outlast a restart; the options do not, so none applies unseen. */
class Selection {
  readonly #models = new Remembered<ModelRef[]>("test.models", []);
  /** Both are there once `loaded` settles. */
  defaults = {} as RunSettings;
  settings = $state({} as RunSettings);

  readonly loaded = Promise.all([call("default_settings"), this.#models.loaded]).then(([defaults]) => {
    this.defaults = defaults;
    this.settings = structuredClone(defaults);
  });

  get models() {
    return this.#models.value;
  }

  set models(models: ModelRef[]) {
    this.#models.value = models;
  }
}

export const selection = new Selection();
