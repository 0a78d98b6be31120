import type { ModelRef } from "$lib/bindings";
import { confirm } from "$lib/feedback.svelte";
import { catalog } from "../models/catalog.svelte";
import { t } from "./text";

/** As on the command line. */
const UNCONFIRMED_REQUESTS = 200;

/** Asks before many requests go to providers that may charge. */
export async function mayRequest(models: ModelRef[], perModel: number): Promise<boolean> {
  const charged = models.filter(({ provider }) => catalog.provider(provider)?.may_charge).length * perModel;
  return charged <= UNCONFIRMED_REQUESTS || confirm({ title: t.manyTitle(charged), message: t.many, action: t.run });
}
