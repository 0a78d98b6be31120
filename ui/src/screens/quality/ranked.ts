import type { Evaluation, ModelEvaluation } from "$lib/bindings";

/** A model with its place in the run. */
export type Ranked = ModelEvaluation & { index: number };

export function ranked({ models }: Evaluation, order: number[]): Ranked[] {
  return order.flatMap((index) => (models[index] ? [{ ...models[index], index }] : []));
}
