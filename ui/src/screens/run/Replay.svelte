<!-- @component A reply, which can be played again at the pace at which it came. -->
<script lang="ts">
  import { Button, Figure } from "$components";
  import type { Reply } from "$lib/bindings";
  import { scrollable } from "$lib/focus";
  import { withUnit } from "$lib/format";
  import { untrack } from "svelte";
  import Pieces from "./Pieces.svelte";
  import { rewind } from "./rewind";
  import { t } from "./text";

  let { reply }: { reply: Reply } = $props();
  const end = $derived(reply.chunks.at(-1)?.at_ms ?? 0);
  const piecesAt = $derived(rewind(reply));
  let position = $derived(end);
  let playing = $state(false);

  $effect(() => {
    if (!playing) return;
    const start = performance.now() - untrack(() => (position < end ? position : 0));
    let frame = requestAnimationFrame(function advance() {
      position = Math.min(performance.now() - start, end);
      if (position < end) frame = requestAnimationFrame(advance);
      else playing = false;
    });
    return () => cancelAnimationFrame(frame);
  });

  const followText = (box: HTMLElement) => void (position < end && (box.scrollTop = box.scrollHeight));
</script>

{#if reply.chunks.length}
  <div class="row">
    <Button icon={playing ? "pause" : "play"} onclick={() => (playing = !playing)}>
      {playing ? t.pause : t.replay}
    </Button>
    <input
      class="grow"
      type="range"
      aria-label={t.position}
      max={Math.ceil(end)}
      bind:value={() => Math.ceil(position), (to) => ([position, playing] = [Math.min(to, end), false])}
    />
    <span class="num clock"><Figure text={withUnit(position / 1000, "s", 2)} /></span>
  </div>
  <div class="reply" {@attach scrollable} {@attach followText}><Pieces pieces={piecesAt(position)} /></div>
{:else if reply.answer}
  <div class="reply" {@attach scrollable}>{reply.answer}</div>
{:else}
  <p class="muted">{t.noReply}</p>
{/if}

<style>
  .clock {
    width: 56px;
  }

  .reply {
    height: clamp(130px, 26vh, 320px);
    padding: 10px 12px;
    overflow: auto;
    border-radius: var(--radius);
    background: var(--sunken);
    white-space: pre-wrap;
  }
</style>
