<script lang="ts">
  import { Button, Dialog, Loaded, Notice } from "$components";
  import type { RouteFormat, RouteQuery } from "$lib/bindings";
  import { call } from "$lib/call";
  import { copy, saveAs } from "$lib/feedback.svelte";
  import { scrollable } from "$lib/focus";
  import { say } from "$lib/language.svelte";
  import { Query } from "$lib/query.svelte";
  import { common } from "$lib/text";
  import { t } from "./text";

  let { query, format, onclose }: { query: RouteQuery; format: RouteFormat; onclose: () => void } = $props();
  const exported = new Query(() => call("export_route", { query, format }));
  const { program, hint, file } = $derived(
    format === "openclaw"
      ? { program: "OpenClaw", hint: t.openclawHint, file: "openclaw-route.json" }
      : { program: "LiteLLM", hint: t.litellmHint, file: "litellm-config.yaml" },
  );
</script>

<Dialog title={t.exportFor(program)} width={640} {onclose}>
  <p class="muted">{hint}</p>
  <Loaded query={exported}>
    {#snippet children({ content, notes })}
      <pre {@attach scrollable}>{content}</pre>
      {#each notes as note, index (index)}<Notice>{say(note)}</Notice>{/each}
    {/snippet}
  </Loaded>
  {#snippet footer()}
    {#if exported.value}
      {const { content } = $derived(exported.value)}
      <Button icon="copy" onclick={() => copy(content)}>{common.copy}</Button>
      <Button icon="download" onclick={() => saveAs(file, "save_route", { query, format })}>{t.saveFile}</Button>
    {/if}
  {/snippet}
</Dialog>
