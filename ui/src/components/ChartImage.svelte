<!-- @component One drawn chart. As an image it can run no script; hover, arrow keys and clicks are added on top. -->
<script lang="ts">
  import type { Chart, Hotspot } from "$lib/bindings";
  import { say } from "$lib/language.svelte";
  import { tooltip } from "$lib/tooltip.svelte";

  let { chart, onopen }: { chart: Chart; onopen?: (target: string) => void } = $props();
  let image: HTMLImageElement;
  let mark = $state<HTMLElement>();
  /** A chart waits until it is scrolled to. A new drawing of one that is shown does not, or it would blink. */
  let loading = $state<"lazy" | "eager">("lazy");
  let index = $state(-1);
  const spot = $derived(chart.hotspots[index]);
  const share = (part: number, whole: number) => `${(100 * part) / whole}%`;

  function point(event: MouseEvent) {
    const box = image.getBoundingClientRect();
    const scale = chart.width / box.width;
    const [left, top] = [(event.clientX - box.left) * scale, (event.clientY - box.top) * scale];
    const covers = ({ x, y, width, height }: Hotspot) =>
      left >= x && left <= x + width && top >= y && top <= y + height;
    index = chart.hotspots.findLastIndex(covers);
  }

  function step(event: KeyboardEvent) {
    const by = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (by) index = Math.min(Math.max(index + by, 0), chart.hotspots.length - 1);
  }

  /** The drawing is large, and would otherwise wait for the garbage collector, which does not know its size. */
  const freeOnRemoval = (element: HTMLImageElement) => () => element.removeAttribute("src");

  $effect(() => {
    if (spot && mark) return tooltip.show(say(spot.label), mark);
  });
</script>

<button
  type="button"
  aria-label={spot && say(spot.label)}
  style:cursor={spot?.target && onopen ? "pointer" : "default"}
  onmousemove={point}
  onmouseleave={() => (index = -1)}
  onblur={() => (index = -1)}
  onkeydown={step}
  onclick={() => spot?.target && onopen?.(spot.target)}
>
  <img
    bind:this={image}
    {loading}
    onload={() => (loading = "eager")}
    src="data:image/svg+xml,{encodeURIComponent(chart.svg)}"
    alt={say(chart.description)}
    width={chart.width}
    height={chart.height}
    draggable="false"
    {@attach freeOnRemoval}
  />
  {#if spot}
    <span
      bind:this={mark}
      style:left={share(spot.x, chart.width)}
      style:top={share(spot.y, chart.height)}
      style:width={share(spot.width, chart.width)}
      style:height={share(spot.height, chart.height)}
    ></span>
  {/if}
</button>

<style>
  button {
    position: relative;
    display: block;
    width: fit-content;
    max-width: 100%;
    border-radius: 4px;
  }

  img {
    display: block;
    max-width: 100%;
    height: auto;
  }

  span {
    position: absolute;
    border-radius: 4px;
    background: var(--hover);
    box-shadow: 0 0 0 1px var(--line-strong);
  }
</style>
