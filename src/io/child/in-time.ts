/** What a promise gives, or after so many seconds what `whenLate` returns or throws. */
export async function inTime<T>(seconds: number, promise: Promise<T>, whenLate: () => T): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise((done) => (timer = setTimeout(done, seconds * 1000))).then(whenLate);
  return Promise.race([promise, late]).finally(() => clearTimeout(timer));
}
