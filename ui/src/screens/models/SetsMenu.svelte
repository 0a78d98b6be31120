<!-- @component Saves the ticked models under a name, and ticks a saved set again. -->
<script lang="ts">
  import { Dialog, Field, Menu } from "$components";
  import type { ModelRef } from "$lib/bindings";
  import { toast } from "$lib/feedback.svelte";
  import { common } from "$lib/text";
  import { catalog, sets } from "./catalog.svelte";
  import { fullName } from "./names";
  import { t } from "./text";

  let { selected = $bindable() }: { selected: ModelRef[] } = $props();
  /** Null while no set is being saved. */
  let name = $state<string | null>(null);

  const usable = (models: ModelRef[]) => models.filter(({ provider }) => catalog.provider(provider));
  const signature = (models: ModelRef[]) => models.map(fullName).sort().join("\n");
  const showing = $derived(sets.value.filter(({ models }) => signature(usable(models)) === signature(selected)));
  const items = $derived([
    ...sets.value.map((set) => ({ label: set.name, action: () => (selected = usable(set.models)) })),
    { label: t.saveSet, action: () => (name = "") },
    ...showing.map((set) => ({ label: t.deleteSet(set.name), danger: true, action: () => remove(set) })),
  ]);

  function remove(set: (typeof sets.value)[number]) {
    sets.value = sets.value.filter((other) => other !== set);
    toast(t.setDeleted(set.name), { undo: () => (sets.value = [...sets.value, set]) });
  }

  function save() {
    const saved = { name: name?.trim() ?? "", models: $state.snapshot(selected) };
    sets.value = [...sets.value.filter((set) => set.name !== saved.name), saved];
    name = null;
  }
</script>

<Menu label={t.sets} {items} />

{#if name !== null}
  <Dialog
    title={t.saveSetTitle}
    width={380}
    action={common.save}
    disabled={!name.trim() || !selected.length}
    onsubmit={save}
    onclose={() => (name = null)}
  >
    <Field
      label={t.setName}
      hint={sets.value.some((set) => set.name === name?.trim()) ? t.replacesSet : t.count(selected.length)}
    >
      <input bind:value={name} />
    </Field>
  </Dialog>
{/if}
