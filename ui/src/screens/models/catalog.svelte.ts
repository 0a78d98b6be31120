import type { ModelList, ModelRef, ProviderView, Text } from "$lib/bindings";
import { asError, call } from "$lib/call";
import { onEvent } from "$lib/events";
import { query } from "$lib/query.svelte";
import { Remembered } from "$lib/remembered.svelte";
import { SvelteMap, SvelteSet } from "svelte/reactivity";

export type ModelSet = { name: string; models: ModelRef[] };

export const favourites = new Remembered<string[]>("favourites", []);
export const sets = new Remembered<ModelSet[]>("sets", []);

const version = (list?: ModelList) => JSON.stringify([list?.listed_at, list?.typed]);

/** The providers and the models known of each. */
class Catalog {
  providers = $state.raw<ProviderView[]>([]);
  readonly lists = new SvelteMap<string, ModelList>();
  readonly listing = new SvelteSet<string>();
  readonly problems = new SvelteMap<string, Text>();
  #reading: Promise<unknown> = Promise.resolve();
  #next?: Promise<ProviderView[]>;

  /** Reads what is stored, and contacts nobody. A read under way may be out of date, so a new one follows it. */
  load() {
    const start = () => {
      this.#next = undefined;
      return (this.#reading = this.#read());
    };
    return (this.#next ??= this.#reading.then(start, start));
  }

  /** What has not changed is left alone, so that nothing is redrawn. */
  async #read() {
    const providers = await call("providers");
    const read = async ({ id }: ProviderView) => {
      const before = this.lists.get(id);
      const list = await call("known_models", { provider: id });
      if (this.lists.get(id) === before && version(list) !== version(before)) this.lists.set(id, list);
    };
    await Promise.all(providers.map(read));
    if (JSON.stringify(providers) !== JSON.stringify(this.providers)) this.providers = providers;
    return providers;
  }

  /** For a component: shows what is known at once, and keeps it up to date. */
  follow() {
    const loading = query(() => this.load(), this.providers.length ? this.providers : undefined);
    $effect(() => onEvent(({ type }) => type === "store_changed" && loading.reload()));
    return loading;
  }

  /** Asks the provider for its models. */
  async list(provider: string) {
    this.listing.add(provider);
    this.problems.delete(provider);
    try {
      this.lists.set(provider, await call("list_models", { provider }));
    } catch (thrown) {
      this.problems.set(provider, asError(thrown).message);
    } finally {
      this.listing.delete(provider);
    }
  }

  async changeTyped(provider: string, change: (typed: string[]) => string[]) {
    const models = change(this.lists.get(provider)?.typed ?? []);
    this.lists.set(provider, await call("set_typed_models", { provider, models }));
  }

  provider(id: string) {
    return this.providers.find((provider) => provider.id === id);
  }
}

export const catalog = new Catalog();
