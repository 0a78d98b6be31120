<script lang="ts">
  import { Button } from "$components";
  import { dialogs } from "./dialogs.svelte";
  import { t } from "./text";

  let { primary = false }: { primary?: boolean } = $props();
</script>

<Button icon="computer" onclick={() => (dialogs.looking = true)}>{t.look}</Button>
<Button icon="plus" kind={primary ? "primary" : "plain"} onclick={() => dialogs.add()}>{t.add}</Button>
