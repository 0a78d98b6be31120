<!-- @component The lengths of prompts and replies: one each, or a range to draw from. -->
<script lang="ts">
  import { Count, Field } from "$components";
  import type { LoadPlan } from "$lib/bindings";
  import { t } from "./text";

  let { options = $bindable() }: { options: LoadPlan } = $props();
</script>

<div class="fields">
  {#if options.sweep !== "context"}
    <Field label={t.inputTokens}>
      <Count
        min="1"
        bind:value={options.input_tokens}
        placeholder={options.sweep === "conversation" ? t.automatic : t.none}
      />
    </Field>
    <Field label={t.shortestPrompt}>
      <Count min="1" bind:value={options.least_input_tokens} placeholder={t.allAlike} />
    </Field>
  {/if}
  <Field label={t.maxTokens}>
    <Count min="1" bind:value={() => options.max_tokens || null, (cap) => (options.max_tokens = cap ?? 0)} />
  </Field>
  <Field label={t.lowestCap}>
    <Count min="1" bind:value={options.least_output_tokens} placeholder={t.allAlike} />
  </Field>
</div>
<p class="small muted">{t.rangeHint}</p>
<label class="row"><input type="checkbox" bind:checked={options.fixed_replies} />{t.fixedReplies}</label>
