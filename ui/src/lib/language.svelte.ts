import type { Language, Text } from "./bindings";
import { call } from "./call";

class LanguageChoice {
  current = $state<Language>(navigator.language.startsWith("zh") ? "zh" : "en");
  /** Null follows the system. */
  chosen = $state<Language | null>(null);
  /** Keeps the system's regional habits for dates where its language is the one in use. */
  readonly locale = $derived(
    navigator.language.startsWith(this.current) ? navigator.language : { en: "en", zh: "zh-CN" }[this.current],
  );

  async load() {
    const [current, chosen] = await Promise.all([call("language"), call("setting", { name: "language" })]);
    [this.current, this.chosen] = [current, chosen as Language | null];
  }

  async choose(value: Language | null) {
    await call("set_setting", { name: "language", value });
    await this.load();
  }
}

export const language = new LanguageChoice();

/** A sentence from the core, in the reader's language. */
export function say(text: Text): string {
  return text[language.current];
}

type Pair = readonly [english: string, chinese: string];
type Spoken<Entry> = Entry extends (...values: infer Values) => Pair ? (...values: Values) => string : string;

/** A screen's own words. Reading an entry gives the current language, and follows it when it changes. */
export function defineText<Entries extends Record<string, Pair | ((...values: never[]) => Pair)>>(entries: Entries) {
  const pick = (pair: Pair) => pair[language.current === "en" ? 0 : 1];
  const text = {};
  for (const [key, entry] of Object.entries(entries)) {
    Object.defineProperty(text, key, {
      get: () => (typeof entry === "function" ? (...values: never[]) => pick(entry(...values)) : pick(entry)),
    });
  }
  return text as { readonly [Key in keyof Entries]: Spoken<Entries[Key]> };
}

/** An English count: `plural(2, "model")` is "2 models". */
export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
