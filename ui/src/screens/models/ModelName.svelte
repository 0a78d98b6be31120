<!-- @component A model's name after the colour that it has on every chart. -->
<script lang="ts">
  import { KeepEnd } from "$components";
  import type { ModelRef } from "$lib/bindings";
  import { coloursHere } from "./colours.svelte";
  import { fullName, modelName } from "./names";

  let { model, name = modelName(model) }: { model: ModelRef; name?: string } = $props();
  const colourOf = coloursHere();
</script>

<span class="row" title={fullName(model)}>
  <span class="dot" style:background={colourOf(fullName(model))}></span>
  <KeepEnd text={name} />
</span>

<style>
  .dot {
    flex: none;
    width: 8px;
    height: 8px;
    border-radius: 50%;
  }
</style>
