/** Figures with their units. A figure that was not measured is a dash, never 0. */
import { language } from "./language.svelte";

export const DASH = "–";
/** Joins a figure to its unit; `Figure` splits there. */
export const UNIT_SPACE = "\u00a0";

type Measured = number | null | undefined;

const numberFormats: Intl.NumberFormat[] = [];

export function number(value: Measured, digits = 0): string {
  if (value == null) return DASH;
  numberFormats[digits] ??= new Intl.NumberFormat("en", {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  });
  return numberFormats[digits].format(value);
}

export function withUnit(value: Measured, unit: string, digits = 0): string {
  return value == null ? DASH : number(value, digits) + UNIT_SPACE + unit;
}

/** "4.2 ms", "412 ms", "1.24 s", "31.5 s", "4 min", "2.5 h". */
export function duration(ms: Measured): string {
  if (ms == null) return DASH;
  if (ms < 999.5) return withUnit(ms, "ms", ms > 0 && ms < 9.95 ? 1 : 0);
  if (ms < 120_000) return withUnit(ms / 1000, "s", ms < 9995 ? 2 : 1);
  return ms < 7_200_000 ? withUnit(ms / 60_000, "min") : withUnit(ms / 3_600_000, "h", 1);
}

/** "143 tok/s", "71.3 tok/s", "0.042 /s": a slow rate is not rounded to none. */
export function rate(perSecond: Measured, unit = "tok/s"): string {
  if (perSecond && perSecond < 0.995) return withUnit(perSecond, unit, Math.ceil(-Math.log10(perSecond)) + 1);
  return withUnit(perSecond, unit, (perSecond ?? 0) < 99.95 ? 1 : 0);
}

/** Takes a share from 0 to 1, and never rounds a few failures to none or to all. */
export function percent(share: Measured): string {
  if (share == null) return DASH;
  const edge = Math.min(share, 1 - share);
  const digits = edge > 0 && edge < 0.01 ? Math.ceil(-Math.log10(edge * 100)) : 0;
  return withUnit(share * 100, "%", Math.min(digits, 6));
}

const dateFormats = new Map<string, Intl.DateTimeFormat>();

/** Local date and time of an RFC 3339 string or of milliseconds since 1970. */
export function dateTime(instant: string | number): string {
  const { locale } = language;
  const format =
    dateFormats.get(locale) ?? new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: "short" });
  dateFormats.set(locale, format);
  return format.format(new Date(instant));
}

/** "5 minutes ago", "in 2 hours". */
export function relativeTime(instant: string | number): string {
  const seconds = (new Date(instant).getTime() - Date.now()) / 1000;
  const units = [
    ["day", 86_400],
    ["hour", 3600],
    ["minute", 60],
  ] as const;
  const [unit, size] = units.find(([, size]) => Math.abs(seconds) >= size) ?? ["second", 1];
  return new Intl.RelativeTimeFormat(language.locale).format(Math.round(seconds / size), unit);
}

/** "310–520 ms", from two formatted figures. */
export function range(low: string, high: string): string {
  const [figure, unit] = low.split(UNIT_SPACE);
  return `${unit === high.split(UNIT_SPACE)[1] ? figure : low}–${high}`;
}
