<!-- @component One request: its figures, its reply, and exactly what was sent and received. -->
<script lang="ts">
  import { Dialog, Loaded, Notice, Segmented, Stat } from "$components";
  import type { StoredSample } from "$lib/bindings";
  import { call } from "$lib/call";
  import { duration, rate } from "$lib/format";
  import { say } from "$lib/language.svelte";
  import { metrics } from "$lib/metrics";
  import { query } from "$lib/query.svelte";
  import Outcome from "./Outcome.svelte";
  import Replay from "./Replay.svelte";
  import { requestName } from "./samples";
  import { t } from "./text";
  import WireView from "./WireView.svelte";

  const FIGURES = [
    ...["connect_ms", "ttft_ms", "ttfa_ms", "latency_ms", "max_gap_ms", "gap_count"],
    ...["decode_tokens_per_s", "standard_tokens_per_s", "chars_per_s"],
    ...["input_tokens", "output_tokens", "reasoning_tokens"],
  ] as const;

  let { model, sample, onclose }: { model: string; sample: StoredSample; onclose: () => void } = $props();
  let view = $state<"reply" | "wire">("reply");
  const detail = query(() => call("sample_detail", { id: sample.id }));
  const facts = $derived([
    sample.served_model && t.servedAs(sample.served_model),
    sample.upstream && t.upstream(sample.upstream),
    sample.token_source && t[sample.token_source],
    sample.cached_tokens && `${say(metrics.cached_tokens.label)} ${metrics.cached_tokens.format(sample.cached_tokens)}`,
  ]);
</script>

<Dialog title="{model} · {requestName(sample)}" width={820} {onclose}>
  <div class="row wrap">
    <Segmented
      label={t.view}
      options={(["reply", "wire"] as const).map((value) => ({ value, label: t[value] }))}
      bind:value={view}
    />
    <Outcome {sample} />
    <span class="grow small muted facts">{facts.filter(Boolean).join(" · ")}</span>
  </div>
  {#if sample.error}<Notice tone="bad">{say(sample.error)}</Notice>{/if}
  {#if view === "reply"}
    <div class="figures">
      {#each FIGURES as name (name)}<Stat {name} text={metrics[name].format(sample[name])} />{/each}
    </div>
    {#if sample.server_timing}
      {const timing = $derived(sample.server_timing)}
      <h3>{t.serverClock}</h3>
      <div class="figures">
        <Stat name="decode_tokens_per_s" text={rate(timing.decode_tokens_per_s)} />
        {#each [[t.queue, timing.queue_ms], [t.loadTime, timing.load_ms], [t.promptTime, timing.prompt_ms], [t.decodeTime, timing.decode_ms]] as const as [label, ms] (label)}
          {#if ms !== null}<Stat {label} text={duration(ms)} />{/if}
        {/each}
      </div>
    {/if}
  {/if}
  <Loaded query={detail}>
    {#snippet children({ reply, wire })}
      {#if view === "reply"}
        <Replay {reply} />
      {:else if wire}
        <WireView {wire} />
      {:else}
        <p class="muted">{t.noWire}</p>
      {/if}
    {/snippet}
  </Loaded>
</Dialog>

<style>
  .figures {
    display: grid;
    grid-template-columns: repeat(6, minmax(0, 1fr));
    gap: 10px;
  }

  .facts {
    text-align: right;
  }
</style>
