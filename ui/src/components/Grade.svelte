<!-- @component A grade's letter. A partial grade has a dashed edge. -->
<script lang="ts">
  import { DASH } from "$lib/format";
  import { common } from "$lib/text";
  import { tip } from "$lib/tooltip.svelte";

  const TONES: Record<string, string> = { A: "good", B: "accent", C: "warn", D: "bad", F: "bad" };

  let { grade, partial = false }: { grade: string | null | undefined; partial?: boolean } = $props();
  const tone = $derived(grade && TONES[grade]);
  const label = $derived(grade ? (partial ? common.partialGrade : common.grade)(grade) : common.noGrade);
</script>

<span
  role="img"
  aria-label={label}
  class={{ partial: partial && grade }}
  style:color="var(--{tone ?? 'muted'})"
  style:background="var(--{tone ? `${tone}-soft` : 'sunken'})"
  {@attach tip(label)}
>
  {grade ?? DASH}
</span>

<style>
  span {
    flex: none;
    display: inline-grid;
    place-content: center;
    width: 24px;
    height: 24px;
    border-radius: var(--radius);
    font-weight: 700;
  }

  .partial {
    border: 1px dashed currentColor;
  }
</style>
