import { call } from "$lib/call";
import { openRun } from "$lib/navigation.svelte";
import { Remembered } from "$lib/remembered.svelte";
import { catalog } from "../models/catalog.svelte";
import { selection } from "./selection.svelte";

const DEMO = "demo";

export const triedDemo = new Remembered<boolean>("tried_demo", false);

export async function raceDemo() {
  const listed = catalog.lists.get(DEMO)?.listed ?? [];
  selection.models = listed.map(({ id }) => ({ provider: DEMO, model: id, effort: null }));
  openRun(await call("start_test", { models: selection.models, settings: selection.defaults }));
  triedDemo.value = true;
}
