/** Never rounds to 0% or 100% a share that is not, since those two decide a gate. */
export function percent(share: number): string {
  if (share > 0 && share < 0.0005) return "<0.1%";
  if (share < 1 && share >= 0.9995) return ">99.9%";
  return `${Number((share * 100).toFixed(1))}%`;
}
