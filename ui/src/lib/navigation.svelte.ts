/** In the order of the sidebar and of the shortcuts Ctrl+1 to Ctrl+8. */
export const SCREENS = ["test", "history", "monitors", "routing", "load", "quality", "providers", "settings"] as const;

export type ScreenId = (typeof SCREENS)[number];

class Navigation {
  screen = $state<ScreenId>("test");
  /** The run that each screen has open on top of it; it stays open while the user looks elsewhere. */
  runs = $state<Partial<Record<ScreenId, string>>>({});
  readonly run = $derived(this.runs[this.screen]);
}

export const navigation = new Navigation();

/** Shows a screen itself, closing any run on top of it. */
export function go(screen: ScreenId) {
  navigation.runs[screen] = undefined;
  navigation.screen = screen;
}

/** Shows a run, live or stored and of any kind, on top of the current screen. */
export function openRun(id: string) {
  navigation.runs[navigation.screen] = id;
}

export function closeRun() {
  go(navigation.screen);
}
