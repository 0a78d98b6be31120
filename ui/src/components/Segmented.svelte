<!-- @component One choice among a few, all in view. -->
<script lang="ts" generics="Value">
  import { description, tip } from "$lib/tooltip.svelte";

  interface Props {
    label: string;
    options: readonly { value: Value; label: string; hint?: string }[];
    value: Value;
    onchange?: (value: Value) => void;
  }

  let { label, options, value = $bindable(), onchange }: Props = $props();
  const name = $props.id();

  function choose(chosen: Value) {
    value = chosen;
    onchange?.(chosen);
  }
</script>

<div role="radiogroup" aria-label={label}>
  {#each options as option (option.value)}
    <label class={{ chosen: option.value === value }} {@attach tip(option.hint)}>
      <input
        type="radio"
        {name}
        {@attach description(option.hint)}
        checked={option.value === value}
        onchange={() => choose(option.value)}
      />
      {option.label}
    </label>
  {/each}
</div>

<style>
  div {
    flex: none;
    display: inline-flex;
    width: fit-content;
    height: var(--control-height);
    padding: 2px;
    border-radius: var(--radius);
    background: var(--sunken);
    box-shadow: inset 0 0 0 1px var(--line);
  }

  label {
    position: relative;
    display: flex;
    align-items: center;
    padding: 0 12px;
    border-radius: 4px;
    color: var(--muted);
    font-weight: 500;
    white-space: nowrap;
  }

  label:hover,
  .chosen {
    color: var(--text);
  }

  .chosen {
    background: var(--surface);
    box-shadow: 0 0 0 1px var(--line-strong);
  }

  label:has(:focus-visible) {
    outline: 2px solid var(--accent);
  }

  div input {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    appearance: none;
    opacity: 0;
    cursor: pointer;
  }
</style>
