<script lang="ts">
  import { Button, Count, Decimal, Failure, Field, Notice, Segmented } from "$components";
  import type { LoadPlan } from "$lib/bindings";
  import { call } from "$lib/call";
  import { withConsent } from "$lib/feedback.svelte";
  import { dollars, number } from "$lib/format";
  import { say } from "$lib/language.svelte";
  import { openRun } from "$lib/navigation.svelte";
  import { query } from "$lib/query.svelte";
  import PricesButton from "$screens/cost/PricesButton.svelte";
  import ModelField from "$screens/models/ModelField.svelte";
  import { canLast, form, isOfLoad, takesPrompts } from "./form.svelte";
  import SweepOptions from "./SweepOptions.svelte";
  import TaskFields from "./TaskFields.svelte";
  import { t } from "./text";
  import TraceFields from "./TraceFields.svelte";

  let { options = $bindable(), defaults }: { options: LoadPlan; defaults: LoadPlan } = $props();

  const SWEEPS = ["concurrency", "agents", "rate", "trace", "context", "conversation"] as const;
  const models = $derived(form.models.value);
  const isConversation = $derived(options.sweep === "conversation");
  const promptSets = query(async () => (await call("suites")).map(({ name }) => name));
  const hasSet = $derived(promptSets.value?.includes(form.promptSet) ?? false);
  const isSetKnown = $derived(!form.promptSet || promptSets.value !== undefined);
  const prompts = $derived(
    promptSets.value?.includes(form.promptSet) ? call("suite_prompts", { name: form.promptSet }) : Promise.resolve([]),
  );
  const isTrace = $derived(options.sweep === "trace");
  const taken = $derived(isTrace && form.traceFile ? call("take_trace", { part: { ...form.tracePart } }) : null);
  const traceSummary = query(async () => taken?.then((trace) => call("describe_trace", { trace })));

  async function plan(): Promise<LoadPlan> {
    const entered = form.plan(options);
    if (isTrace) return { ...entered, trace: await taken };
    return takesPrompts(entered.sweep) ? { ...entered, prompts: await prompts } : entered;
  }

  const usual = query(() => call("usual_load_levels", { sweep: options.sweep, search: form.plan(options).search }));
  const estimate = query(async () =>
    models.length && (taken || !isTrace) ? call("estimate_load", { models, plan: await plan() }) : null,
  );

  function chooseNewSet(name: string) {
    // Anew even where it replaced a set of that name, whose prompts are held.
    promptSets.value = [...(promptSets.value ?? []).filter((other) => other !== name), name];
    form.promptSet = name;
  }

  async function start() {
    form.remember();
    const id = await withConsent(async (agreed) => call("start_load", { models, plan: await plan(), agreed }));
    if (id) openRun(id);
  }
</script>

<div class="stack">
  <ModelField bind:selected={form.models.value} />
  <div class="row wrap">
    <Segmented
      label={t.sweepOver}
      options={SWEEPS.map((value) => ({ value, label: t[value] }))}
      bind:value={options.sweep}
    />
    <span class="muted">{t[`${options.sweep}Hint`]}</span>
  </div>
  {#snippet levels(label: string)}
    <Field {label}><input bind:value={form.levels[options.sweep]} placeholder={usual.value} /></Field>
  {/snippet}
  {#if isTrace}
    <TraceFields summary={traceSummary.value ? say(traceSummary.value) : ""}>{@render levels(t.speeds)}</TraceFields>
    <Failure query={traceSummary} />
  {:else if options.sweep === "agents"}
    <div class="fields">
      {@render levels(t.levels)}
      <TaskFields bind:task={options.task} />
    </div>
  {:else}
    <div class="fields">
      {@render levels(isConversation ? t.turns : t.levels)}
      <Field label={isConversation ? t.conversations : t.requestsALevel}>
        <Count min="1" bind:value={options.requests} placeholder={t.automatic} />
      </Field>
      {#if canLast(options.sweep)}
        <Field label={t.secondsALevel}>
          <Decimal min="0" bind:value={options.duration_s} placeholder={t.noLimit} />
        </Field>
      {/if}
    </div>
  {/if}
  <Failure query={usual} />

  <h3>{options.sweep === "agents" ? t.stepTarget : t.target}</h3>
  <div class="fields">
    <Field label={t.percent}><Decimal min="1" max="100" bind:value={form.percent} /></Field>
    <Field label={t.startWithin}>
      <Decimal min="0" bind:value={form.ttftSeconds} placeholder={t.noLimit} />
    </Field>
    <Field label={t.streamAtLeast}>
      <Decimal min="0" bind:value={form.tokensPerSecond} placeholder={t.noLimit} />
    </Field>
    <Field label={t.endWithin}>
      <Decimal min="0" bind:value={form.latencySeconds} placeholder={t.noLimit} />
    </Field>
  </div>
  {#if isOfLoad(options.sweep)}
    <label class={["row", { muted: !form.hasTarget }]}>
      <input type="checkbox" disabled={!form.hasTarget} bind:checked={options.search} />{t.search}
      {#if !form.hasTarget}{t.searchNeedsLimit}{/if}
    </label>
  {/if}

  <SweepOptions bind:options {defaults} promptSets={promptSets.value ?? []} onnewset={chooseNewSet} />
  {#if takesPrompts(options.sweep) && form.promptSet && isSetKnown && !hasSet}
    <Notice tone="warn">{t.promptSetGone(form.promptSet)}</Notice>
  {/if}

  <div class="row">
    <Button submits kind="primary" icon="play" disabled={!estimate.value || !isSetKnown} onclick={start}>
      {t.start}
    </Button>
    <span class={estimate.error ? "bad" : "muted"} role="status">
      {#if estimate.error}
        {#if !traceSummary.error}{say(estimate.error.message)}{/if}
      {:else if estimate.value}
        {#if estimate.value.is_open_ended}
          {t.openEnded}
        {:else}
          {t.upTo(estimate.value.requests, number(estimate.value.input_tokens + estimate.value.output_tokens))}
        {/if}
        {#if estimate.value.seconds}· {t.lasts(estimate.value.seconds)}{/if}
        {#if estimate.value.cost}· {dollars(estimate.value.cost)}{/if}
      {:else if !models.length}
        {t.chooseModel}
      {:else if isTrace && !form.traceFile}
        {t.chooseTrace}
      {/if}
    </span>
    {#if models.length}<PricesButton {models} onchange={estimate.reload} />{/if}
  </div>
</div>
