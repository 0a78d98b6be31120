<!-- @component Turns the pages of a long list. `start` is the index of the first item shown. -->
<script lang="ts">
  import { Button } from "$components";
  import { t } from "./text";

  let { start = $bindable(), size, total }: { start: number; size: number; total: number } = $props();
</script>

{#if total > size}
  <div class="row">
    <span class="num small muted">{t.range(start + 1, Math.min(start + size, total), total)}</span>
    <Button icon="left" label={t.previous} disabled={start === 0} onclick={() => (start -= size)} />
    <Button icon="right" label={t.next} disabled={start + size >= total} onclick={() => (start += size)} />
  </div>
{/if}
