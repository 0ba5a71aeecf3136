import type { LimitFunction } from "p-limit";

/** Works through jobs under a limit, and takes the next only when it can start, so that none waits in memory. */
export async function drain<T>(
  jobs: Iterable<T>,
  limit: LimitFunction,
  work: (job: T) => Promise<void>,
): Promise<void> {
  const running = new Set<Promise<unknown>>();
  const failures: unknown[] = [];
  for (const job of jobs) {
    await new Promise<void>((started) => {
      const task: Promise<unknown> = limit(() => {
        started();
        return work(job);
      })
        .catch((error: unknown) => failures.push(error))
        .then(() => running.delete(task));
      running.add(task);
    });
    if (failures.length) break;
  }
  await Promise.all(running);
  if (failures.length) throw failures[0];
}
