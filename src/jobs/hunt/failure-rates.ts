/** How often each feature of a request, such as its wording or its trigger, went with a failure. */
export interface FailureRates {
  tries(feature: string): number;
  /** Hopeful at first, so that whatever has not been tried gets its turn. `hope` counts as so many failures. */
  rate(feature: string, hope?: number): number;
  add(feature: string, tries: number, hits: number): void;
}

export function failureRates(): FailureRates {
  const counts = new Map<string, { tries: number; hits: number }>();
  const of = (feature: string): { tries: number; hits: number } => counts.get(feature) ?? { tries: 0, hits: 0 };
  return {
    tries: (feature) => of(feature).tries,
    rate: (feature, hope = 0.3) => (of(feature).hits + hope) / (of(feature).tries + 3),
    add: (feature, tries, hits) =>
      void counts.set(feature, { tries: of(feature).tries + tries, hits: of(feature).hits + hits }),
  };
}
