<!-- @component Keeps all that follows it on the screen or dialog unseen for now, so that late content moves no control. -->
<script lang="ts" module>
  import type { Attachment } from "svelte/attachments";

  /** A slow answer is not allowed to keep the rest, such as a dialog's Close button, out of reach. */
  const LONGEST_MS = 2000;

  const holds = new WeakMap<Element, number>();

  function count(boxes: Element[], by: number) {
    for (const box of boxes) {
      const held = (holds.get(box) ?? 0) + by;
      holds.set(box, held);
      box.toggleAttribute("data-holds", held > 0);
    }
  }

  const hold: Attachment = (marker) => {
    const boxes: Element[] = [];
    for (let box: Element | null = marker; box && !box.matches("main, dialog"); box = box.parentElement)
      boxes.push(box);
    count(boxes, 1);
    const release = () => count(boxes.splice(0), -1);
    const timer = setTimeout(release, LONGEST_MS);
    return () => (clearTimeout(timer), release());
  };
</script>

<script lang="ts">
  let { when = true }: { when?: boolean } = $props();
</script>

{#if when}<span hidden {@attach hold}></span>{/if}

<style>
  /* Unlike `visibility`, this leaves the focus where it is. */
  :global([data-holds] ~ :not(dialog)) {
    opacity: 0 !important;
    pointer-events: none;
  }
</style>
