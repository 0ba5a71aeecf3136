/** A function that works out its result once for each object, and keeps it as long as that object lives. */
export function memoized<Key extends object, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  const known = new WeakMap<Key, Result>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as Result;
  };
}

/** The same for texts. A model can make up texts without end, so only so many results are kept. */
export function byText<Result extends object | string>(compute: (text: string) => Result): (text: string) => Result {
  const known = new Map<string, Result>();
  return (text) => {
    const earlier = known.get(text);
    if (earlier !== undefined) return earlier;
    if (known.size > 10_000) known.clear();
    const result = compute(text);
    known.set(text, result);
    return result;
  };
}

/** A function that works out its result when it is first called. */
export function once<Result>(compute: () => Result): () => Result {
  let known: { result: Result } | undefined;
  return () => (known ??= { result: compute() }).result;
}
