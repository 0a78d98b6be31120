<!-- @component One filter's drop-down list. Null is everything. -->
<script lang="ts" generics="Value extends string">
  interface Props {
    label: string;
    everything: string;
    options: [value: Value, label: string][];
    value: Value | null;
  }

  let { label, everything, options, value = $bindable() }: Props = $props();
</script>

<select aria-label={label} bind:value>
  <option value={null}>{everything}</option>
  {#each options as [option, name] (option)}<option value={option}>{name}</option>{/each}
</select>

<style>
  select {
    max-width: 190px;
  }
</style>
