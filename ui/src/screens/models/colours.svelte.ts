import { call } from "$lib/call";
import { SvelteMap } from "svelte/reactivity";

const known = new SvelteMap<string, string>();
let wanted: string[] = [];

async function ask() {
  const names = wanted;
  wanted = [];
  (await call("model_colors", { names })).forEach((colour, index) => known.set(names[index] ?? "", colour));
}

/** The colour that charts give a model, once it is known. A whole screen's models are asked for in one call. */
export function colourOf(name: string): string | undefined {
  if (!known.has(name) && wanted.push(name) === 1) queueMicrotask(ask);
  return known.get(name);
}
