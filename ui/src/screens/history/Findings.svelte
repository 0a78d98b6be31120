<!-- @component Sentences about models, each with a way to its trend. -->
<script lang="ts" generics="Finding extends Trouble">
  import { Button, Icon } from "$components";
  import type { Trouble } from "$lib/bindings";
  import { say } from "$lib/language.svelte";
  import type { Span } from "./periods";
  import { t } from "./text";
  import { view } from "./view.svelte";

  interface Props {
    findings: Finding[];
    isWorse?: (finding: Finding) => boolean;
    /** When it happened. */
    span: (finding: Finding) => Span;
  }

  /** Shown on either side of what happened, to see what is usual. */
  const CONTEXT_MS = 2 * 86_400_000;

  let { findings, isWorse = () => true, span }: Props = $props();

  function inspect(finding: Finding) {
    const { from, to } = span(finding);
    view.chosen = { ...view.chosen, provider: finding.provider, model: finding.model };
    if (!finding.figure) return void (view.tab = "runs");
    view.showTrend(finding.figure, {
      from: from && from - CONTEXT_MS,
      to: Math.min((to ?? Infinity) + CONTEXT_MS, Date.now()),
    });
  }
</script>

<ul>
  {#each findings as finding, index (index)}
    <li class="row">
      <span class={["row", isWorse(finding) ? "warn" : "good"]}>
        <Icon name={isWorse(finding) ? "warning" : "check"} />
      </span>
      <p class="grow"><strong>{say(finding.line)}</strong> · {say(finding.sentence)}</p>
      <Button kind="quiet" onclick={() => inspect(finding)}>{finding.figure ? t.showTrend : t.showRuns}</Button>
    </li>
  {/each}
</ul>

<style>
  ul {
    max-height: 240px;
    padding: 0;
    overflow: auto;
  }

  li + li {
    margin-top: 4px;
  }
</style>
