import type { Reply } from "$lib/bindings";
import { append, type Piece } from "$lib/lane.svelte";

/** Gives a function for the reply as it stood at any moment. */
export function rewind(reply: Reply): (atMs: number) => Piece[] {
  const tool = reply.tool_calls.map((call) => call.name + call.arguments).join("");
  // A chunk's size counts Unicode characters, not UTF-16 units.
  const characters = { answer: [...reply.answer], reasoning: [...reply.reasoning], tool: [...tool] };
  const taken = { answer: 0, reasoning: 0, tool: 0 };
  let lastAnswerMs: number | undefined;
  const arrivals = reply.chunks.map(({ at_ms, chars, kind }) => {
    const text = characters[kind].slice(taken[kind], (taken[kind] += chars)).join("");
    const isAnswer = kind !== "reasoning" && (lastAnswerMs !== undefined || text.trim() !== "");
    const gap = isAnswer ? at_ms - (lastAnswerMs ?? at_ms) : 0;
    if (isAnswer) lastAnswerMs = at_ms;
    return { at_ms, kind, text, gap };
  });
  return (atMs) => {
    const pieces: Piece[] = [];
    for (const { at_ms, kind, text, gap } of arrivals) if (at_ms <= atMs) append(pieces, kind, text, gap);
    return pieces;
  };
}
