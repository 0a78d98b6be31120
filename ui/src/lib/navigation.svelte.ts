import type { ModelRef } from "./bindings";

/** In the order of the sidebar and of the shortcuts Ctrl+0 to Ctrl+8. */
export const SCREENS = [
  "overview",
  "test",
  "history",
  "monitors",
  "routing",
  "load",
  "quality",
  "providers",
  "settings",
] as const;

export type ScreenId = (typeof SCREENS)[number];

type Layer = { run: string; endpoint?: undefined } | { run?: undefined; endpoint: ModelRef };

class Navigation {
  screen = $state<ScreenId>("test");
  /** What each screen has open on top of it, the topmost last; it stays open while the user looks elsewhere. */
  #layers = $state.raw<Partial<Record<ScreenId, Layer[]>>>({});
  readonly run = $derived(this.layers.at(-1)?.run);
  readonly endpoint = $derived(this.layers.at(-1)?.endpoint);

  get layers() {
    return this.#layers[this.screen] ?? [];
  }

  set layers(layers: Layer[]) {
    this.#layers = { ...this.#layers, [this.screen]: layers };
  }

  /** Closes what is on top of a screen, without going there. */
  uncover(screen: ScreenId) {
    this.#layers = { ...this.#layers, [screen]: [] };
  }
}

export const navigation = new Navigation();

/** Shows a screen itself, closing anything on top of it. */
export function go(screen: ScreenId) {
  navigation.screen = screen;
  navigation.layers = [];
}

/** Shows a run, live or stored and of any kind, on top of the current screen and in place of any run on show. */
export function openRun(id: string) {
  if (navigation.run) goBack();
  navigation.layers = [...navigation.layers, { run: id }];
}

export function openEndpoint({ provider, model, effort }: ModelRef) {
  navigation.layers = [...navigation.layers, { endpoint: { provider, model, effort } }];
}

export function goBack() {
  navigation.layers = navigation.layers.slice(0, -1);
}
