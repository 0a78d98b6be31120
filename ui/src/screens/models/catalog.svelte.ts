import type { ModelList, ModelRef, ProviderView, Text } from "$lib/bindings";
import { asError, call } from "$lib/call";
import { Remembered } from "$lib/remembered.svelte";
import { SvelteMap, SvelteSet } from "svelte/reactivity";

export const favourites = new Remembered<string[]>("favourites", []);
export const sets = new Remembered<{ name: string; models: ModelRef[] }[]>("sets", []);

/** The providers and the models known of each. */
class Catalog {
  providers = $state.raw<ProviderView[]>([]);
  readonly lists = new SvelteMap<string, ModelList>();
  readonly listing = new SvelteSet<string>();
  readonly problems = new SvelteMap<string, Text>();

  /** Reads what is stored, and contacts nobody. */
  async load() {
    const providers = await call("providers");
    await Promise.all(
      providers.map(async ({ id }) => this.lists.set(id, await call("known_models", { provider: id }))),
    );
    this.providers = providers;
    return providers;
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
