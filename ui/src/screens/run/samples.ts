import type { Sample } from "$lib/bindings";
import { probes } from "./text";

export function requestName({ probe, round }: Pick<Sample, "probe" | "round">): string {
  return round ? `${probes[probe]} ${round}` : probes[probe];
}

export function toneOf({ status, flags }: Sample): "good" | "neutral" | "bad" {
  if (status === "cancelled" || status === "cache_hit" || flags.includes("retried")) return "neutral";
  return status === "ok" ? "good" : "bad";
}
