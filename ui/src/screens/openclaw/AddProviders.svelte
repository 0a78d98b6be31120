<!-- @component Offers to save those of OpenClaw's providers that can be called directly and are not saved yet. -->
<script lang="ts">
  import { Button } from "$components";
  import type { KeyStore, OpenClawModel } from "$lib/bindings";
  import { asError, call } from "$lib/call";
  import { confirm, toast, withConsent } from "$lib/feedback.svelte";
  import { say } from "$lib/language.svelte";
  import { showSaved } from "../providers/dialogs.svelte";
  import { t } from "./text";

  let { models, onadded }: { models: OpenClawModel[]; onadded: () => void } = $props();
  const unsaved = $derived(new Set(models.filter((it) => it.host && !it.is_saved).map((it) => it.provider)));

  async function add(provider: string) {
    const save = (keep_in: KeyStore) =>
      withConsent((agreed) => call("adopt_openclaw_provider", { provider, keep_in, agreed }));
    const saved = await save("keyring").catch(async (thrown: unknown) => {
      const { code, message } = asError(thrown);
      if (code !== "keyring") throw thrown;
      const agreed = await confirm({ title: t.inMemoryTitle, message: say(message), action: t.inMemory });
      return agreed ? save("memory") : undefined;
    });
    if (!saved) return;
    await showSaved(saved);
    toast(t.added(say(saved.name)));
    onadded();
  }
</script>

{#if unsaved.size}
  <div class="row wrap">
    <span class="small muted">{t.keep}</span>
    {#each unsaved as provider (provider)}
      <Button icon="plus" onclick={() => add(provider)}>{t.add(provider)}</Button>
    {/each}
  </div>
{/if}
