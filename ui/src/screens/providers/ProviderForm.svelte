<!-- @component Adds or edits a provider. A key goes from here to the core, and never comes back. -->
<script lang="ts">
  import { Button, Dialog, Field, Notice } from "$components";
  import type { ProviderDraft, Text } from "$lib/bindings";
  import { call } from "$lib/call";
  import { toast } from "$lib/feedback.svelte";
  import { say } from "$lib/language.svelte";
  import { query } from "$lib/query.svelte";
  import { common } from "$lib/text";
  import { untrack } from "svelte";
  import AdvancedFields from "./AdvancedFields.svelte";
  import { saveProvider } from "./dialogs.svelte";
  import { ProviderFields } from "./fields.svelte";
  import KeyFields from "./KeyFields.svelte";
  import { t } from "./text";
  import { tryOut, type Tried } from "./trial";
  import TrialResult from "./TrialResult.svelte";

  let { initial, onclose }: { initial: ProviderDraft; onclose: () => void } = $props();
  const fields = new ProviderFields(untrack(() => initial));
  const presets = query(() => call("presets"));
  const preset = $derived(presets.value?.find(({ id }) => id === fields.draft.preset));
  const usualName = $derived(preset ? say(preset.name) : "");
  let notes = $state.raw<Text[]>([]);
  const contents = $derived(JSON.stringify([fields.draft, fields.place, fields.extraFields, fields.typedModels]));
  /** A result says nothing about a form that has changed since its request went out. */
  let tried = $derived.by<Tried | undefined>(() => void contents);

  function choosePreset(id: string) {
    const url = presets.value?.find((other) => other.id === id)?.url ?? "";
    // A key given for one service must not go to another, whether typed, in a variable or in a header.
    const headers = fields.draft.headers.filter(({ secret }) => !secret);
    Object.assign(fields.draft, { preset: id || null, url, protocol: null, key: null, key_variable: null, headers });
    notes = [];
  }

  /** Spreads a curl command over the form, once it is pasted or the field is left. */
  async function readCurl() {
    const pasted = fields.draft.url;
    if (!/\bcurl(\.exe)?\s/i.test(pasted)) return;
    const read = await call("read_pasted", { pasted });
    if (fields.draft.url !== pasted) return;
    fields.takeOver(read.draft);
    notes = read.notes;
  }

  /** Test and Save say what is wrong with a command that cannot be read. */
  const readQuietly = () => readCurl().catch(() => {});
  const finished = () => readCurl().then(() => fields.finished());

  async function test() {
    tried = undefined;
    await readQuietly();
    const sent = contents;
    const result = await tryOut(finished);
    if (contents === sent) tried = result;
  }

  async function save() {
    const saved = await saveProvider(await finished());
    if (!saved) return;
    toast(t.saved(say(saved.name)));
    onclose();
  }
</script>

<Dialog
  title={initial.id ? t.editOf(initial.name || usualName) : t.add}
  width={600}
  action={common.save}
  onsubmit={save}
  {onclose}
>
  <div class="fields">
    <Field label={t.preset}>
      <select
        value={fields.draft.preset ?? ""}
        disabled={initial.id !== null}
        onchange={({ currentTarget }) => choosePreset(currentTarget.value)}
      >
        <option value="">{t.custom}</option>
        {#each [false, true] as local (local)}
          <optgroup label={local ? t.local : t.hosted}>
            {#each presets.value?.filter((other) => other.local === local) as { id, name } (id)}
              <option value={id} translate="no" selected={id === fields.draft.preset}>{say(name)}</option>
            {/each}
          </optgroup>
        {/each}
      </select>
    </Field>
    <Field label={t.name}><input placeholder={usualName || t.optional} bind:value={fields.draft.name} /></Field>
  </div>
  <Field label={t.url} hint={t.urlHint}>
    <textarea
      class="mono url"
      rows="1"
      spellcheck="false"
      placeholder="https://api.example.com/v1"
      bind:value={fields.draft.url}
      oninput={(event) => (event as Event as InputEvent).inputType === "insertFromPaste" && queueMicrotask(readQuietly)}
      onblur={readQuietly}></textarea>
  </Field>
  {#each notes as note, index (index)}<Notice tone="warn">{say(note)}</Notice>{/each}
  <KeyFields {fields} {preset} />
  <AdvancedFields {fields} {preset} />
  {#if tried}<TrialResult {tried} />{/if}
  {#snippet footer()}<Button icon="play" onclick={test}>{t.test}</Button>{/snippet}
</Dialog>

<style>
  .url {
    field-sizing: content;
    max-height: 120px;
    resize: none;
  }
</style>
