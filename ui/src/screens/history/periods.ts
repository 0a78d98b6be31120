const HOUR_MS = 3_600_000;

/** Unix milliseconds; null is open-ended. */
export interface Span {
  from: number | null;
  to: number | null;
}

function localTime(daysAgo: number, hour = 0): number {
  const now = new Date();
  return new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo, hour).getTime();
}

export const spans = {
  all: () => ({ from: null, to: null }),
  hours: () => ({ from: Date.now() - 3 * HOUR_MS, to: null }),
  today: () => ({ from: localTime(0), to: null }),
  evening: () => ({ from: localTime(1, 18), to: localTime(0) }),
  yesterday: () => ({ from: localTime(1), to: localTime(0) }),
  week: () => ({ from: localTime(6), to: null }),
  month: () => ({ from: localTime(29), to: null }),
} satisfies Record<string, () => Span>;

export type Period = keyof typeof spans | "custom";

/** As an `<input type="datetime-local">` holds it. */
export function toField(at: number | null): string {
  return at === null ? "" : new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

export function fromField(field: string): number | null {
  return new Date(field).getTime() || null;
}
