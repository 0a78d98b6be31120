import type { KeyStore, ProviderDraft, ProviderView, RunSettings } from "$lib/bindings";
import { asError, call } from "$lib/call";
import { confirm, withConsent } from "$lib/feedback.svelte";
import { say } from "$lib/language.svelte";
import { navigation } from "$lib/navigation.svelte";
import { undoing } from "$lib/undo.svelte";
import { catalog } from "../models/catalog.svelte";
import { t } from "./text";

const BLANK: ProviderDraft = {
  id: null,
  name: "",
  preset: null,
  url: "",
  protocol: null,
  key: null,
  remove_key: false,
  key_variable: null,
  key_header: null,
  keep_in: "keyring",
  headers: [],
  extra_fields: {},
  proxy: null,
  ca_pem: null,
  requests_per_minute: null,
  parallel: null,
  typed_models: [],
};

/** Which dialog is open. They outlast the first-start page, which goes as soon as a provider is saved. */
class Dialogs {
  editing = $state.raw<ProviderDraft>();
  looking = $state(false);
  openclaw = $state.raw<{ settings?: RunSettings }>();

  add() {
    this.editing = BLANK;
  }
}

export const dialogs = new Dialogs();

/** Saves a provider and starts listing its models. Undefined if the user does not agree to what the core asks. */
export async function saveProvider(draft: ProviderDraft): Promise<ProviderView | undefined> {
  const saved = await withConsent((agreed) => call("save_provider", { draft, agreed }));
  if (saved) await showSaved(saved);
  // The next step is to tick its models, which an earlier result would hide.
  if (saved && !draft.id) navigation.uncover("test");
  return saved;
}

/** Saves a provider whose key was found. Where there is no keyring, offers to hold the key in memory. */
export async function keepingKey(
  save: (keepIn: KeyStore, agreed: boolean) => Promise<ProviderView>,
  keepIn: KeyStore = "keyring",
): Promise<ProviderView | undefined> {
  try {
    return await withConsent((agreed) => save(keepIn, agreed));
  } catch (thrown) {
    const { code, message } = asError(thrown);
    if (code !== "keyring" || keepIn === "memory") throw thrown;
    const agreed = await confirm({ title: t.holdTitle, message: say(message), action: t.hold });
    return agreed ? keepingKey(save, "memory") : undefined;
  }
}

export async function showSaved({ id }: ProviderView) {
  await catalog.load();
  void catalog.list(id);
}

/** Offers to take back the provider's last edit, or its removal. */
export function offerUndo(message: string, id: string) {
  undoing.offer(message, async () => {
    await call("undo_provider", { id });
    await catalog.load();
  });
}
