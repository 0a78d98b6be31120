import { MediaQuery } from "svelte/reactivity";
import type { Look } from "./bindings";
import { language } from "./language.svelte";

const systemIsDark = new MediaQuery("prefers-color-scheme: dark");

class Theme {
  /** The opposite of the system's, until the window closes. */
  flipped = $state(false);
  readonly dark = $derived(systemIsDark.current !== this.flipped);
}

export const theme = new Theme();

/** How a chart of this width should be drawn now. */
export function look(width: number): Look {
  return { width: Math.floor(width), dark: theme.dark, language: language.current };
}
