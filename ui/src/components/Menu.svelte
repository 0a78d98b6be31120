<!-- @component A button that opens a list of actions. -->
<script lang="ts">
  import { toastError } from "$lib/feedback.svelte";
  import Button from "./Button.svelte";
  import Icon from "./Icon.svelte";
  import type { IconName } from "./icons";

  interface Props {
    label: string;
    icon?: IconName;
    /** Shows the icon alone. */
    compact?: boolean;
    items: { label: string; danger?: boolean; action: () => unknown }[];
  }

  let { label, icon, compact = false, items }: Props = $props();
  const id = $props.id();
  let list: HTMLElement;

  function place(event: MouseEvent) {
    const box = (event.currentTarget as HTMLElement).getBoundingClientRect();
    const below = box.bottom < innerHeight * 0.6;
    const [top, bottom] = below ? [`${box.bottom + 4}px`, "auto"] : ["auto", `${innerHeight - box.top + 4}px`];
    list.style.inset = `${top} ${innerWidth - box.right}px ${bottom} auto`;
  }

  function move(event: KeyboardEvent) {
    if (event.key === "Tab") list.hidePopover();
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const buttons = [...list.querySelectorAll("button")];
    buttons.at((buttons.indexOf(event.target as HTMLButtonElement) + step) % buttons.length)?.focus();
  }

  function choose(action: () => unknown) {
    list.hidePopover();
    Promise.resolve().then(action).catch(toastError);
  }
</script>

{#if compact}
  <Button kind="quiet" icon={icon ?? "more"} {label} popovertarget={id} aria-haspopup="menu" onclick={place} />
{:else}
  <Button {icon} popovertarget={id} aria-haspopup="menu" onclick={place}>{label}<Icon name="down" size={12} /></Button>
{/if}
<div
  bind:this={list}
  {id}
  popover="auto"
  role="menu"
  aria-label={label}
  tabindex="-1"
  onkeydown={move}
  ontoggle={() => list.querySelector("button")?.focus()}
>
  {#each items as item, index (index)}
    <button
      type="button"
      role="menuitem"
      class={["truncate", { bad: item.danger }]}
      onclick={() => choose(item.action)}
    >
      {item.label}
    </button>
  {/each}
</div>

<style>
  div {
    min-width: 170px;
    max-width: 340px;
    max-height: 40vh;
    margin: 0;
    padding: 4px;
    border: 0;
    border-radius: 8px;
    background: var(--surface);
    box-shadow: var(--shadow);
    color: var(--text);
    text-align: left;
  }

  button {
    display: block;
    width: 100%;
    padding: 5px 10px;
    border-radius: 4px;
    outline-offset: -2px;
  }

  button:hover {
    background: var(--sunken);
  }
</style>
