/** For a key that comes from a user or a model, and so may be `constructor` or the like. */
export function ownValue<T>(record: Record<string, T>, key: string): T | undefined {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}
