import type { ModelList, ModelRef, ProviderView, Text } from "$lib/bindings";
import { asError, call } from "$lib/call";
import { onEvent } from "$lib/events";
import { query } from "$lib/query.svelte";
import { Remembered } from "$lib/remembered.svelte";
import { SvelteMap, SvelteSet } from "svelte/reactivity";

export const favourites = new Remembered<string[]>("favourites", []);
export const sets = new Remembered<{ name: string; models: ModelRef[] }[]>("sets", []);

const version = (list?: ModelList) => JSON.stringify([list?.listed_at, list?.typed]);

/** The providers and the models known of each. */
class Catalog {
  providers = $state.raw<ProviderView[]>([]);
  readonly lists = new SvelteMap<string, ModelList>();
  readonly listing = new SvelteSet<string>();
  readonly problems = new SvelteMap<string, Text>();
  #reading?: Promise<ProviderView[]>;

  /** Reads what is stored, and contacts nobody. What has not changed is left alone, so that nothing is redrawn. */
  async load() {
    const providers = await call("providers");
    const read = async ({ id }: ProviderView) => {
      const list = await call("known_models", { provider: id });
      if (version(list) !== version(this.lists.get(id))) this.lists.set(id, list);
    };
    await Promise.all(providers.map(read));
    if (JSON.stringify(providers) !== JSON.stringify(this.providers)) this.providers = providers;
    return providers;
  }

  /** For a component: shows what is known at once, and keeps it up to date. */
  follow() {
    const read = () => (this.#reading ??= this.load().finally(() => (this.#reading = undefined)));
    const loading = query(read, this.providers.length ? this.providers : undefined);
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
