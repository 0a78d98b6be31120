<script lang="ts">
  import OpenClawDialog from "../openclaw/OpenClawDialog.svelte";
  import { dialogs } from "./dialogs.svelte";
  import Discover from "./Discover.svelte";
  import ProviderForm from "./ProviderForm.svelte";
</script>

{#if dialogs.looking}<Discover onclose={() => (dialogs.looking = false)} />{/if}
{#if dialogs.openclaw}<OpenClawDialog {...dialogs.openclaw} onclose={() => (dialogs.openclaw = undefined)} />{/if}
{#if dialogs.editing}<ProviderForm initial={dialogs.editing} onclose={() => (dialogs.editing = undefined)} />{/if}
