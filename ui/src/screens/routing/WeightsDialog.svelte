<script lang="ts">
  import { Button, Dialog, Field } from "$components";
  import type { Criterion, WeightProfile } from "$lib/bindings";
  import { call } from "$lib/call";
  import { percent } from "$lib/format";
  import { say } from "$lib/language.svelte";
  import { criteria } from "$lib/metrics";
  import { common } from "$lib/text";
  import { untrack } from "svelte";
  import { t } from "./text";

  let { from, onsaved, onclose }: { from: WeightProfile; onsaved: (name: string) => void; onclose: () => void } =
    $props();
  const isOwn = $derived(from.purpose === null);
  let name = $state(untrack(() => (isOwn ? from.name : "")));
  const weights = $state(untrack(() => ({ ...from.weights })));
  const total = $derived(Object.values(weights).reduce((sum, weight) => sum + weight, 0));

  async function remove() {
    await call("remove_weights", { name: from.name });
    onsaved("default");
  }
</script>

<Dialog
  title={t.ownWeights}
  width={480}
  action={common.save}
  onsubmit={async () => onsaved((await call("save_weights", { name, weights })).name)}
  {onclose}
>
  <Field label={t.name} hint={t.ownHint}><input bind:value={name} /></Field>
  {#each Object.keys(weights) as Criterion[] as criterion (criterion)}
    <label>
      {say(criteria[criterion])}
      <input
        type="number"
        min="0"
        step="any"
        aria-label={say(criteria[criterion])}
        bind:value={() => weights[criterion], (weight) => (weights[criterion] = weight ?? 0)}
      />
      <span class="num muted">{percent(total ? (weights[criterion] ?? 0) / total : null)}</span>
    </label>
  {/each}
  {#snippet footer()}{#if isOwn}<Button kind="danger" onclick={remove}>{common.delete}</Button>{/if}{/snippet}
</Dialog>

<style>
  label {
    display: grid;
    grid-template-columns: 1fr 90px 50px;
    align-items: center;
    gap: 8px;
    margin-block: -3px;
  }
</style>
