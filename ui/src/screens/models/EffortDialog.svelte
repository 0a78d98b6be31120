<script lang="ts">
  import { Count, Dialog, Field } from "$components";
  import { untrack } from "svelte";
  import { effortNames, t } from "./text";

  interface Props {
    model: string;
    efforts: (string | null)[];
    onsave: (efforts: (string | null)[]) => void;
    onclose: () => void;
  }

  const LEVELS = [null, "none", "minimal", "low", "medium", "high"];

  let { model, efforts, onsave, onclose }: Props = $props();
  const initial = untrack(() => efforts);
  let ticked = $state(initial);
  let budget = $state<number | null>(null);
  const chosen = $derived([...new Set(budget === null ? ticked : [...ticked, `${budget}`])]);
</script>

<Dialog
  title={t.effortOf(model)}
  width={420}
  action={t.done}
  disabled={!chosen.length}
  onsubmit={() => onsave(chosen)}
  {onclose}
>
  <p class="muted">{t.effortHint}</p>
  <div class="fields">
    {#each new Set([...LEVELS, ...initial]) as level (level)}
      <label class="row">
        <input type="checkbox" value={level} bind:group={ticked} />{level
          ? (effortNames[level] ?? level)
          : t.defaultEffort}
      </label>
    {/each}
  </div>
  <Field label={t.budget}><Count min="0" bind:value={budget} /></Field>
</Dialog>
