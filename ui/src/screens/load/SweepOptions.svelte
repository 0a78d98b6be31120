<script lang="ts">
  import { Badge, Count, Decimal, Field } from "$components";
  import type { LoadPlan } from "$lib/bindings";
  import { common } from "$lib/text";
  import OpenPromptFile from "$screens/quality/OpenPromptFile.svelte";
  import { t as test } from "$screens/test/text";
  import { form, isPaced, takesPrompts } from "./form.svelte";
  import LengthFields from "./LengthFields.svelte";
  import { t } from "./text";

  let {
    options = $bindable(),
    defaults,
    promptSets,
    onnewset,
  }: { options: LoadPlan; defaults: LoadPlan; promptSets: string[]; onnewset: (name: string) => void } = $props();

  const HERE = [
    "input_tokens",
    "least_input_tokens",
    "max_tokens",
    "least_output_tokens",
    "fixed_replies",
    "timeout_s",
    "concurrency",
    "arrivals",
    "cache",
    "max_cost",
    "warm_up",
    "burst",
  ] as const;
  const isAgents = $derived(options.sweep === "agents");
  const isChanged = $derived(
    promptSets.includes(form.promptSet) ||
      HERE.some((name) => options[name] !== defaults[name]) ||
      (options.task.max_tokens ?? options.task.timeout_s) !== null,
  );
</script>

<details>
  <summary>
    {common.options}
    {#if isChanged}<Badge tone="accent">{test.changed}</Badge>{/if}
  </summary>
  <div class="stack">
    {#if takesPrompts(options.sweep)}
      <div class="fields">
        <Field label={t.prompts}>
          <select
            bind:value={
              () => (promptSets.includes(form.promptSet) ? form.promptSet : ""), (name) => (form.promptSet = name)
            }
          >
            <option value="">{t.standardPrompt}</option>
            {#each promptSets as name (name)}<option value={name}>{name}</option>{/each}
          </select>
        </Field>
        <div class="beside"><OpenPromptFile onsaved={onnewset} /></div>
      </div>
      <LengthFields bind:options />
    {/if}
    <div class="fields">
      {#if isAgents}
        <Field label={t.maxTokens}>
          <Count min="1" bind:value={options.task.max_tokens} placeholder={t.automatic} />
        </Field>
        <Field label={t.timeout}>
          <Decimal min="0" bind:value={options.task.timeout_s} placeholder={t.automatic} />
        </Field>
      {:else}
        <Field label={t.timeout}>
          <Decimal min="0" bind:value={() => options.timeout_s, (seconds) => (options.timeout_s = seconds ?? 0)} />
        </Field>
      {/if}
      {#if options.sweep !== "concurrency" && !isAgents}
        <Field label={isPaced(options.sweep) ? t.mostStreams : t.streamsAtOnce}>
          <Count min="1" bind:value={options.concurrency} placeholder={t.automatic} />
        </Field>
      {/if}
      {#if options.sweep === "rate"}
        <Field label={t.arrivals}>
          <select bind:value={options.arrivals}>
            <option value="poisson">{t.poisson}</option>
            <option value="constant">{t.constant}</option>
          </select>
        </Field>
      {/if}
      {#if !isAgents}
        <Field label={t.cache}>
          <select bind:value={options.cache}>
            <option value={null}>{t.automatic}</option>
            <option value="cold">{t.cold}</option>
            <option value="warm">{t.warm}</option>
          </select>
        </Field>
      {/if}
      <Field label={t.maxCost}>
        <Decimal min="0" bind:value={options.max_cost} placeholder={t.none} />
      </Field>
    </div>
    <label class="row"><input type="checkbox" bind:checked={options.warm_up} />{t.warmUp}</label>
    {#if !isPaced(options.sweep)}
      <label class="row"><input type="checkbox" bind:checked={options.burst} />{t.burst}</label>
    {/if}
  </div>
</details>

<style>
  .beside {
    align-self: end;
  }
</style>
