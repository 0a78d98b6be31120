<!-- @component Ends a long list of which only the first `built` are made, and adds as many again when it is scrolled near. -->
<script lang="ts">
  import { untrack } from "svelte";

  let { built = $bindable(), total }: { built: number; total: number } = $props();
  const batch = untrack(() => built);

  function buildMoreInView(end: HTMLElement) {
    const observer = new IntersectionObserver((seen) => seen.at(-1)?.isIntersecting && (built += batch));
    observer.observe(end);
    return () => observer.disconnect();
  }
</script>

{#if built < total}{#key built}<div {@attach buildMoreInView}></div>{/key}{/if}

<style>
  div {
    flex: none;
    height: 150px;
    margin-top: -150px;
    pointer-events: none;
  }
</style>
