<!-- @component OpenClaw's row among the things found on this computer. -->
<script lang="ts">
  import { Button } from "$components";
  import { dialogs } from "../providers/dialogs.svelte";
  import { t } from "./text";

  function open() {
    dialogs.looking = false;
    dialogs.openclaw = {};
  }
</script>

<div class="row">
  <div class="grow">
    <strong>OpenClaw</strong>
    <p class="small muted">{t.found}</p>
  </div>
  <Button icon="play" onclick={open}>{t.title}</Button>
</div>
