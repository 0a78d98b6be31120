<script lang="ts">
  import { dialogs } from "./dialogs.svelte";
  import Discover from "./Discover.svelte";
  import ProviderForm from "./ProviderForm.svelte";
</script>

{#if dialogs.looking}<Discover onclose={() => (dialogs.looking = false)} />{/if}
{#if dialogs.editing}<ProviderForm initial={dialogs.editing} onclose={() => (dialogs.editing = undefined)} />{/if}
