<!-- @component Exactly what was sent and received. The core has taken the key out. -->
<script lang="ts">
  import { Button } from "$components";
  import type { Wire } from "$lib/bindings";
  import { copy } from "$lib/feedback.svelte";
  import { scrollable } from "$lib/focus";
  import { t } from "./text";

  let { wire }: { wire: Wire } = $props();

  function message(firstLine: string, headers: [string, string][], body: string) {
    return [firstLine, ...headers.map(([name, value]) => `${name}: ${value}`), "", body].join("\n");
  }
</script>

<div class="row">
  <h3 class="grow">{t.sent}</h3>
  {#if wire.curl}
    <span class="small muted">{t.keyHidden}</span>
    <Button icon="copy" onclick={() => copy(wire.curl ?? "")}>{t.copyCurl}</Button>
  {/if}
</div>
<pre {@attach scrollable}>{message(`POST ${wire.url}`, wire.request_headers, wire.request_body)}</pre>
<h3>{t.received}</h3>
{#if wire.status === null}
  <p class="muted">{t.nothingReceived}</p>
{:else}
  <pre {@attach scrollable}>{message(`HTTP ${wire.status}`, wire.response_headers, wire.response_body)}</pre>
{/if}
