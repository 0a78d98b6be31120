<!-- @component One model's row of a monitor: a bar for each check, as tall as its wait for the first token. -->
<script lang="ts">
  import { Badge, Figure, Grade } from "$components";
  import type { MonitorFinding, MonitorStrip } from "$lib/bindings";
  import { dateTime, duration, rate } from "$lib/format";
  import { say } from "$lib/language.svelte";
  import { openRun } from "$lib/navigation.svelte";
  import { tip } from "$lib/tooltip.svelte";
  import ModelName from "../models/ModelName.svelte";
  import { healths, t } from "./text";

  const BARS = 48;
  const TONES: Partial<Record<string, "good" | "warn" | "bad">> = {
    up: "good",
    shaky: "warn",
    down: "bad",
    blocked: "warn",
    out_of_quota: "warn",
  };

  let { strip }: { strip: MonitorStrip } = $props();
  const latest = $derived(strip.checks.at(-1));
  const longest = $derived(Math.max(...strip.checks.map(({ ttft_ms }) => ttft_ms ?? 0)));

  function describe({ at, health, ttft_ms, tokens_per_s, reason }: MonitorFinding) {
    const figures = [ttft_ms !== null && t.firstToken(duration(ttft_ms)), tokens_per_s !== null && rate(tokens_per_s)];
    return [dateTime(at), healths[health], ...figures, reason && say(reason)].filter(Boolean).join(" · ");
  }

  function step(event: KeyboardEvent) {
    const bar = event.currentTarget as HTMLElement;
    const next = { ArrowLeft: bar.previousElementSibling, ArrowRight: bar.nextElementSibling }[event.key];
    if (next instanceof HTMLButtonElement) next.focus();
  }
</script>

<ModelName model={strip} name={strip.name} />
<div class="bars" role="group" aria-label={t.checksOf(strip.name)} style:--bars={BARS}>
  {#each { length: BARS - strip.checks.length }, index (index)}<span></span>{/each}
  {#each strip.checks as check (check.run ?? check.at)}
    {const words = $derived(describe(check))}
    <button
      type="button"
      class={check.health}
      aria-label={words}
      tabindex={check === latest ? 0 : -1}
      style:--height={check.health === "up" && check.ttft_ms ? `${20 + (60 * check.ttft_ms) / longest}%` : undefined}
      onclick={() => check.run && openRun(check.run)}
      onkeydown={step}
      {@attach tip(words)}
    ></button>
  {/each}
</div>
<div>
  <Badge tone={latest && TONES[latest.health]} hint={latest?.reason && say(latest.reason)}>
    {latest ? healths[latest.health] : t.notChecked}
  </Badge>
</div>
<div class="num" {@attach tip(latest?.ttft_ms ? t.firstToken(duration(latest.ttft_ms)) : null)}>
  <Figure text={duration(latest?.ttft_ms)} />
</div>
<Grade grade={latest?.grade} partial={latest?.partial} />

<style>
  .bars {
    display: grid;
    grid-template-columns: repeat(var(--bars), minmax(0, 1fr));
    gap: 2px;
    height: 26px;
  }

  /* Shape tells the kinds apart too: a failure is full height and striped, and an untested check is a stub. */
  span,
  button {
    --colour: var(--control-line);
    --height: 20%;
    padding: 0;
    border: 0;
    border-radius: 2px;
    background: linear-gradient(to top, var(--colour) var(--height), var(--sunken) var(--height));
  }

  span {
    --height: 0%;
    opacity: 0.6;
  }

  button {
    cursor: pointer;
  }

  .up {
    --colour: var(--good);
    --height: 50%;
  }

  .shaky {
    --colour: var(--warn);
    --height: 100%;
  }

  .down {
    background: repeating-linear-gradient(to top, var(--bad) 0 5px, var(--bad-soft) 5px 7px);
  }
</style>
