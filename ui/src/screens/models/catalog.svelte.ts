import type { ModelList, ModelRef, ProviderView, Text } from "$lib/bindings";
import { asError, call } from "$lib/call";
import { onEvent } from "$lib/events";
import { say } from "$lib/language.svelte";
import { query } from "$lib/query.svelte";
import { Remembered } from "$lib/remembered.svelte";
import { running } from "$lib/running.svelte";
import { SvelteMap, SvelteSet } from "svelte/reactivity";
import { modelName } from "./names";

export type ModelSet = { name: string; models: ModelRef[] };

export const favourites = new Remembered<string[]>("favourites", []);
export const sets = new Remembered<ModelSet[]>("sets", []);

/** The demo is listed anew at every look, so its time tells of no change. */
const version = ({ simulated }: ProviderView, list?: ModelList) =>
  JSON.stringify([simulated ? list?.listed : list?.listed_at, list?.typed]);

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
    const read = async (provider: ProviderView) => {
      const before = this.lists.get(provider.id);
      return { provider, before, list: await call("known_models", { provider: provider.id }) };
    };
    // All at once, since each change has the models' figures read again.
    for (const { provider, before, list } of await Promise.all(providers.map(read))) {
      if (this.lists.get(provider.id) !== before || version(provider, list) === version(provider, before)) continue;
      this.lists.set(provider.id, list);
      if (before && list.listed_at !== before.listed_at) this.answered(provider.id);
    }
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

  /** Asks a provider that could not be listed again. What went wrong stays on show until it answers. */
  async retry(provider: string) {
    const list = await call("list_models", { provider }).catch(() => undefined);
    if (!list) return;
    this.lists.set(provider, list);
    this.answered(provider);
  }

  answered(provider: string) {
    this.problems.delete(provider);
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

// An answer shows that what kept a provider's models from being listed may be over.
onEvent((event) => {
  if (event.type !== "sample_ended" || event.sample.status !== "ok") return;
  const provider = running.get(event.run)?.lanes[event.lane]?.model.provider;
  if (provider) catalog.answered(provider);
});

/** Today's name of a provider, for which its id stands in only once it has been removed. */
export function providerName(id: string): string {
  const provider = catalog.provider(id);
  return provider ? say(provider.name) : id;
}

/** As `provider/model`, by today's name of the provider. */
export function nameWithProvider(model: ModelRef): string {
  return `${catalog.provider(model.provider)?.slug ?? model.provider}/${modelName(model)}`;
}

/** With its provider, where these models have several. */
export function nameAmong(models: ModelRef[], model: ModelRef): string {
  const hasOneProvider = models.every(({ provider }) => provider === model.provider);
  return hasOneProvider ? modelName(model) : nameWithProvider(model);
}
