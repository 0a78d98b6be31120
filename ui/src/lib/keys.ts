/** What this system calls the key that shortcuts are pressed with. */
export const MODIFIER = navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl";

export function isShortcut(event: KeyboardEvent, key: string): boolean {
  return (event.ctrlKey || event.metaKey) && event.key === key;
}
