import { untrack } from "svelte";

interface Step {
  message: string;
  undo: () => unknown;
}

/** What can be undone, the newest last. The frame offers it until the user closes the offer. */
class Undoing {
  steps = $state.raw<Step[]>([]);

  /** Gives a function that withdraws the offer, for a step that holds only while some state does. */
  offer(message: string, undo: () => unknown): () => void {
    const step = { message, undo };
    this.steps = [...untrack(() => this.steps), step];
    // Deferred, since an effect's clean-up sees the state as it was before.
    return () => queueMicrotask(() => (this.steps = this.steps.filter((other) => other !== step)));
  }

  undo = async () => {
    const newest = this.steps.at(-1);
    this.steps = this.steps.slice(0, -1);
    await newest?.undo();
  };

  close = () => (this.steps = []);
}

export const undoing = new Undoing();
