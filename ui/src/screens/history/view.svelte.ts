import type { Deletion, HistoryChoices, HistoryFilter, RunKind, TrendFigure } from "$lib/bindings";
import { call } from "$lib/call";
import { undoing } from "$lib/undo.svelte";
import { spans, type Period, type Span } from "./periods";
import { t } from "./text";

const EVERYTHING = { provider: null, model: null, prompt: null, location: null };

/** What the History screen shows. It lives here so that it is the same after a run was opened and closed. */
class View {
  tab = $state<"runs" | "trends">("runs");
  simulated = $state(false);
  chosen = $state<Record<keyof typeof EVERYTHING, string | null>>({ ...EVERYTHING });
  kind = $state<RunKind | null>(null);
  period = $state<Period>("all");
  custom = $state<Span>({ from: null, to: null });
  figure = $state<TrendFigure>("ttft_ms");
  edits = $state(0);
  #sourceWasChosen = false;

  /** Is a new object after each `refresh`, so that whatever reads it loads again. */
  readonly filter: HistoryFilter = $derived.by(() => {
    void this.edits;
    const span = this.period === "custom" ? this.custom : spans[this.period]();
    return { simulated: this.simulated, ...this.chosen, ...span };
  });

  /** Changes with the user's choices alone. */
  readonly choices = $derived(JSON.stringify([this.simulated, this.chosen, this.kind, this.period, this.custom]));
  readonly isFiltered = $derived(
    this.period !== "all" || this.kind !== null || Object.values(this.chosen).some((value) => value !== null),
  );
  /** Where each page of runs after the first begins. */
  pages = $derived.by<[number, number][]>(() => (void this.choices, []));
  selected = $derived.by<string[]>(() => (void this.choices, []));

  refresh = () => void this.edits++;

  clear = () => {
    [this.chosen, this.kind, this.period] = [{ ...EVERYTHING }, null, "all"];
  };

  chooseSource(simulated: boolean) {
    this.#sourceWasChosen = true;
    this.#show(simulated);
  }

  /** Until the user chooses between real and simulated runs, the newest run decides. */
  settleSource({ real, simulated, newest_is_simulated }: HistoryChoices) {
    if (!this.#sourceWasChosen || !real || !simulated) this.#show(newest_is_simulated ?? false);
  }

  #show(simulated: boolean) {
    if (simulated !== this.simulated) [this.simulated, this.chosen] = [simulated, { ...EVERYTHING }];
  }

  /** A period of the user's own starts out as the one on show. */
  choosePeriod(period: Period) {
    if (period === "custom")
      this.custom = { from: this.filter.from ?? spans.week().from, to: this.filter.to ?? Date.now() };
    this.period = period;
  }

  showTrend(figure: TrendFigure, span: Span) {
    [this.tab, this.figure, this.period, this.custom] = ["trends", figure, "custom", span];
  }
}

export const view = new View();

export function offerUndo(deletion: Deletion) {
  view.selected = [];
  view.refresh();
  undoing.offer(t.deleted(deletion.runs), () => call("undo_deletion", { deletion }).then(view.refresh));
}
