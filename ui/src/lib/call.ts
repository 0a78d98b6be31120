import { invoke } from "@tauri-apps/api/core";
import type { CallError, Calls } from "./bindings";

type Args<Name extends keyof Calls> = Calls[Name]["args"];

/** Runs one of the core's calls. A failure rejects with a `CallError`. */
export function call<Name extends keyof Calls>(
  name: Name,
  ...[args]: Record<string, never> extends Args<Name> ? [args?: Args<Name>] : [args: Args<Name>]
): Promise<Calls[Name]["result"]> {
  return invoke("call", { name, args: args ?? {} });
}

/** Runs a call that writes a file where the user chooses. Gives the path, or null if they cancel. */
export function callSaving<Name extends keyof Calls>(
  fileName: string,
  name: Name,
  args: Omit<Args<Name>, "save_to">,
): Promise<string | null> {
  return invoke("save_as", { fileName, name, args });
}

export function asError(thrown: unknown): CallError {
  if (thrown instanceof Object && "code" in thrown && "message" in thrown && thrown.message instanceof Object) {
    return thrown as CallError;
  }
  const words = thrown instanceof Error ? thrown.message : String(thrown);
  return { code: "failed", message: { en: words, zh: words } };
}
