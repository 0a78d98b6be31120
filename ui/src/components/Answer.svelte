<!-- @component The one sentence that a screen leads with, over what qualifies it. -->
<script lang="ts">
  import type { Text } from "$lib/bindings";
  import { readOut } from "$lib/focus";
  import { say } from "$lib/language.svelte";

  let { sentence, remarks }: { sentence: Text; remarks: Text[] } = $props();
</script>

<div class="verdict" role="note" aria-label={say(sentence)} {@attach readOut}>
  <p class="sentence" role="status">{say(sentence)}</p>
  {#each remarks as remark, index (index)}<p class="small muted">{say(remark)}</p>{/each}
</div>

<style>
  .verdict {
    padding: 14px 18px;
    border-radius: var(--radius-large);
    background: var(--accent-soft);
    overflow-wrap: anywhere;
  }

  .sentence {
    font-size: 16px;
    font-weight: 600;
    letter-spacing: -0.01em;
  }

  .sentence + p {
    margin-top: 3px;
  }
</style>
