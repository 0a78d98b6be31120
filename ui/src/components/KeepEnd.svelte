<!-- @component One line that gives up its start where it is too long, since long model names differ at their ends. -->
<script lang="ts" module>
  import type { Attachment } from "svelte/attachments";

  const observer = new ResizeObserver((lines) => {
    const cut = lines.map(({ target }) => target.scrollWidth > target.clientWidth);
    lines.forEach(({ target }, index) => target.toggleAttribute("data-cut", cut[index]));
  });

  const markCut: Attachment = (line) => {
    observer.observe(line);
    return () => observer.unobserve(line);
  };
</script>

<script lang="ts">
  let { text }: { text: string } = $props();
</script>

<span {@attach markCut}><bdi>{text}</bdi></span>

<style>
  span {
    min-width: 0;
    overflow: hidden;
    direction: rtl;
    text-align: left;
    white-space: nowrap;
  }

  /* WebKit misplaces an ellipsis at the start of a line. */
  span:global([data-cut]) {
    mask-image: linear-gradient(to right, transparent, black 32px);
  }
</style>
