import { onDestroy } from "svelte";

interface Step {
  message: string;
  undo: () => unknown;
}

/** What can be undone, the newest last. The frame offers it until the user closes the offer. */
class Undoing {
  steps = $state.raw<Step[]>([]);

  offer(message: string, undo: () => unknown): Step {
    const step = { message, undo };
    this.steps = [...this.steps, step];
    return step;
  }

  /** For a component whose own state is what would be put back: its offers go when it does. */
  whileShown() {
    const own: Step[] = [];
    onDestroy(() => queueMicrotask(() => (this.steps = this.steps.filter((step) => !own.includes(step)))));
    return (message: string, undo: () => unknown) => void own.push(this.offer(message, undo));
  }

  undo = async () => {
    const newest = this.steps.at(-1);
    this.steps = this.steps.slice(0, -1);
    await newest?.undo();
  };

  close = () => (this.steps = []);
}

export const undoing = new Undoing();
