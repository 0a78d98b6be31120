<script lang="ts">
  import { Button, Dialog, Notice } from "$components";
  import { say } from "$lib/language.svelte";
  import { t as run } from "../run/text";
  import WireView from "../run/WireView.svelte";
  import { t } from "./text";
  import type { Tried } from "./trial";

  let { tried }: { tried: Tried } = $props();
  let open = $state(false);
</script>

<div {@attach (notice) => notice.scrollIntoView({ block: "nearest" })}>
  <Notice tone={tried.ok ? "good" : "bad"}>
    {say(tried.sentence)}
    {#if "key_from" in tried && tried.key_from}<span class="muted">{t.keyFrom(say(tried.key_from))}</span>{/if}
    {#snippet actions()}
      {#if "wire" in tried}<Button onclick={() => (open = true)}>{t.details}</Button>{/if}
    {/snippet}
  </Notice>
</div>

{#if open && "wire" in tried}
  <Dialog title={run.wire} width={820} onclose={() => (open = false)}><WireView wire={tried.wire} /></Dialog>
{/if}
