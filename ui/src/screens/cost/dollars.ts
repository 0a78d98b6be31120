import { DASH } from "$lib/format";

const small = new Intl.NumberFormat("en", { minimumSignificantDigits: 3, maximumSignificantDigits: 3 });
const large = new Intl.NumberFormat("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 });

/** An unknown amount is a dash, never $0. */
export function dollars(amount: number | null | undefined): string {
  if (amount == null) return DASH;
  return "$" + (amount === 0 ? "0" : (amount < 1 ? small : large).format(amount));
}
