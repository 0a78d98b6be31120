<!-- @component A field for a whole number; null while it is empty. The core says which numbers are out of range. -->
<script lang="ts">
  import type { HTMLInputAttributes } from "svelte/elements";

  const MOST = 2 ** 32 - 1;

  let { value = $bindable(), ...rest }: HTMLInputAttributes & { value: number | null } = $props();

  function set(typed: number | null) {
    value = typed && Math.min(Math.max(Math.round(typed), 0), MOST);
  }
</script>

<input type="number" {...rest} bind:value={() => value, set} />
