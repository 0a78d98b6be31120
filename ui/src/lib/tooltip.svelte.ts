import type { Attachment } from "svelte/attachments";
import { on } from "svelte/events";

interface Tip {
  text: string;
  /** The box to point at, in window coordinates. */
  anchor: DOMRect;
}

class Tooltip {
  shown = $state.raw<Tip>();
  hide = () => (this.shown = undefined);
}

export const tooltip = new Tooltip();

/** Explains an element on hover and on keyboard focus: `{@attach tip(text)}`. */
export function tip(text: string | null | undefined): Attachment<HTMLElement> {
  return (element) => {
    if (!text) return;
    let mine: Tip | undefined;
    const show = () => (tooltip.shown = mine = { text, anchor: element.getBoundingClientRect() });
    const hide = () => mine && tooltip.shown === mine && tooltip.hide();
    element.setAttribute("aria-description", text);
    const listeners = [
      on(element, "pointerenter", show),
      on(element, "focus", () => element.matches(":focus-visible") && show()),
      on(element, "pointerleave", hide),
      on(element, "blur", hide),
    ];
    return () => {
      for (const stop of listeners) stop();
      queueMicrotask(hide);
    };
  };
}
