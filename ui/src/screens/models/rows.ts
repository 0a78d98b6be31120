/** Turns the catalogue and a search into the picker's rows. */
import type { ListedModel, ModelList, ModelRef, ProviderView } from "$lib/bindings";
import { modelKey } from "./names";

export interface Entry {
  key: string;
  provider: string;
  model: string;
  typed: boolean;
  listed?: ListedModel;
  /** In lower case. */
  searched: string;
}

export interface Group {
  provider: ProviderView;
  entries: Entry[];
}

export type Row =
  | ({ kind: "provider"; key: string } & Group)
  | { kind: "model"; key: string; entry: Entry }
  | { kind: "note" | "add"; key: string; provider: ProviderView };

/** A ticked model that the provider no longer lists still gets a row, so that it can be unticked. */
export function groupOf(provider: ProviderView, list: ModelList | undefined, ticked: ModelRef[]): Group {
  const listed = new Map(list?.listed.map((model) => [model.id, model]));
  const typed = new Set(list?.typed);
  const own = ticked.filter((model) => model.provider === provider.id).map(({ model }) => model);
  const entries = [...new Set([...typed, ...listed.keys(), ...own])].map((model) => ({
    key: modelKey({ provider: provider.id, model }),
    provider: provider.id,
    model,
    typed: typed.has(model),
    listed: listed.get(model),
    searched: `${provider.name} ${model}`.toLowerCase(),
  }));
  return { provider, entries };
}

export function rowsOf(
  groups: Group[],
  search: string,
  wanted: (entry: Entry) => boolean,
  hasNote: (group: Group) => boolean,
): Row[] {
  const words = search.toLowerCase().split(/\s+/);
  const found = groups.flatMap((group): Row[] => {
    const { provider } = group;
    const entries = group.entries.filter(
      (entry) => wanted(entry) && words.every((word) => entry.searched.includes(word)),
    );
    const note: Row[] = hasNote(group) ? [{ kind: "note", key: `note ${provider.id}`, provider }] : [];
    if (!entries.length && !note.length) return [];
    const models = entries.map((entry): Row => ({ kind: "model", key: entry.key, entry }));
    return [{ kind: "provider", key: provider.id, provider, entries }, ...note, ...models];
  });
  const lacking = groups.filter(
    ({ provider, entries }) => search && !provider.simulated && entries.every(({ model }) => model !== search),
  );
  return [...found, ...lacking.map(({ provider }): Row => ({ kind: "add", key: `add ${provider.id}`, provider }))];
}
