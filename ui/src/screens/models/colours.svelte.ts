import type { ModelRef } from "$lib/bindings";
import { call } from "$lib/call";
import { query } from "$lib/query.svelte";
import { getContext, setContext } from "svelte";
import { SvelteMap } from "svelte/reactivity";
import { fullName } from "./names";

type Colours = (name: string) => string | undefined;

const RUN = Symbol();
const known = new SvelteMap<string, string>();
let wanted: string[] = [];

async function ask() {
  const names = wanted;
  wanted = [];
  (await call("model_colors", { names })).forEach((colour, index) => known.set(names[index] ?? "", colour));
}

/** The colour that a model's name gives it, once it is known. A whole screen's models are asked for in one call. */
function ownColour(name: string): string | undefined {
  if (!known.has(name) && wanted.push(name) === 1) queueMicrotask(ask);
  return known.get(name);
}

/** Gives the models inside the calling component the colours of their run's charts, where no two share one. */
export function colourAsRun(models: () => ModelRef[]) {
  const colours = query(() => call("run_colors", { names: models().map(fullName) }));
  setContext<Colours>(RUN, (name) => colours.value?.[name]);
}

/** The colours that hold where the calling component stands. */
export function coloursHere(): Colours {
  return getContext<Colours | undefined>(RUN) ?? ownColour;
}
