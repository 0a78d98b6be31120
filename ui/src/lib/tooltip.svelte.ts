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

  /** Gives a function that hides this tip, unless another has taken its place. */
  show(text: string, element: Element) {
    const mine = (this.shown = { text, anchor: element.getBoundingClientRect() });
    // Deferred, since an element may be removed in the middle of rendering.
    return () => queueMicrotask(() => this.shown === mine && this.hide());
  }
}

export const tooltip = new Tooltip();

/** Explains an element to screen readers alone. */
export function description(text: string | null | undefined): Attachment<HTMLElement> {
  return (element) => {
    if (!text || text === element.ariaLabel) return;
    // WebKitGTK passes on a control's title but not its description. Under the pointer, a title would show.
    const name = element.tabIndex < 0 ? "aria-description" : "title";
    const [give, take] = [() => element.setAttribute(name, text), () => element.removeAttribute(name)];
    const stops = [on(element, "pointerenter", take), on(element, "pointerleave", give), take];
    give();
    return () => stops.forEach((stop) => stop());
  };
}

/** Explains an element on hover and on keyboard focus: `{@attach tip(text)}`. */
export function tip(text: string | null | undefined): Attachment<HTMLElement> {
  return (element) => {
    if (!text) return;
    let hide: (() => void) | undefined;
    const show = () => (hide = tooltip.show(text, element));
    const forget = description(text)(element);
    const listeners = [
      on(element, "pointerenter", show),
      on(element, "focusin", ({ target }) => (target as Element).matches(":focus-visible") && show()),
      on(element, "pointerleave", () => hide?.()),
      on(element, "focusout", () => hide?.()),
    ];
    return () => {
      for (const stop of listeners) stop();
      forget?.();
      hide?.();
    };
  };
}
