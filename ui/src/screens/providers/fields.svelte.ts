import type { KeyStore, ProviderDraft } from "$lib/bindings";
import { t } from "./text";

/** A provider as the form holds it: the draft, and the parts that are typed as text. */
export class ProviderFields {
  draft = $state({} as ProviderDraft);
  place = $state<KeyStore | "environment">("keyring");
  extraFields = $state("");
  typedModels = $state("");

  constructor(draft: ProviderDraft) {
    this.#show(draft);
  }

  /** Takes what a curl command says, and keeps what it cannot know. */
  takeOver(pasted: ProviderDraft) {
    const { id, name, keep_in, ca_pem, requests_per_minute, parallel } = this.draft;
    const store = this.place === "environment" ? keep_in : this.place;
    this.#show({ ...pasted, id, name, keep_in: store, ca_pem, requests_per_minute, parallel });
  }

  finished(): ProviderDraft {
    const draft = $state.snapshot(this.draft) as ProviderDraft;
    const key = this.place === "environment" ? { key: null } : { key_variable: null, keep_in: this.place };
    const typed_models = this.typedModels.split(/[,，\n]/);
    return { ...draft, ...key, typed_models, extra_fields: parseObject(this.extraFields) };
  }

  #show(draft: ProviderDraft) {
    this.draft = structuredClone(draft);
    this.place = draft.key_variable ? "environment" : draft.keep_in;
    this.extraFields = Object.keys(draft.extra_fields).length ? JSON.stringify(draft.extra_fields, null, 2) : "";
    this.typedModels = draft.typed_models.join(", ");
  }
}

function parseObject(json: string): Record<string, unknown> {
  let value: unknown;
  try {
    value = JSON.parse(json.trim() || "{}");
  } catch (cause) {
    throw new Error(t.badFields, { cause });
  }
  if (value instanceof Object && !Array.isArray(value)) return value as Record<string, unknown>;
  throw new Error(t.badFields);
}
