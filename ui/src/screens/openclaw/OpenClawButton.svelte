<!-- @component The way into auto mode. It shows only where OpenClaw is; `explained` adds a line that says so. -->
<script lang="ts">
  import { Button, Notice } from "$components";
  import type { RunSettings } from "$lib/bindings";
  import { call } from "$lib/call";
  import { query } from "$lib/query.svelte";
  import OpenClawDialog from "./OpenClawDialog.svelte";
  import { t } from "./text";

  interface Props {
    settings?: RunSettings;
    explained?: boolean;
    /** One of OpenClaw's providers has been saved. */
    onadded?: () => void;
  }

  let { settings, explained = false, onadded }: Props = $props();
  const present = query(() => call("has_openclaw"));
  let open = $state(false);
  let added = false;

  // Only now, as the screen behind may give way to another once it has a provider.
  function close() {
    open = false;
    if (added) onadded?.();
  }
</script>

{#snippet actions()}<Button icon="computer" onclick={() => (open = true)}>{t.title}</Button>{/snippet}

{#if present.value}
  {#if explained}<Notice {actions}>{t.found}</Notice>{:else}{@render actions()}{/if}
{/if}
{#if open}<OpenClawDialog {settings} onadded={() => (added = true)} onclose={close} />{/if}
