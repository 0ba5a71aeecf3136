import { createHash } from "node:crypto";
import { InputError } from "../../core/base/input-error.js";
import type { Reason } from "../../core/domain/results/summary.js";
import { isPartial, type Run, type RunEntry, type Shard } from "../../core/domain/run.js";
import { measuredBy, suiteChanges, type Suite } from "../../core/domain/suite.js";
import { openMeasured, type Store } from "../../io/store/store.js";
import type { StoredRun } from "../../io/store/stored-run.js";
import { ownPackage } from "../../io/suite/shipped-file.js";
import { summaryOf } from "./conclude.js";
import { hasTrialsDue } from "./send.js";
import { isPartialRun } from "./snapshots.js";

export interface ResumeOptions {
  shard?: Shard;
  /** The ID of the run that the command's baseline holds. */
  baselineId?: string;
  /** The command has `--changed`. */
  changed?: boolean;
  /** The run to go on with, whatever its age and verdict. Without one, the latest is looked for. */
  runId?: string;
}

/** Less than a day, with room for a scheduler that starts late one night and on time the next. */
const hoursToResume = 18;

/** The keys in which the command differs from the one that started the run. */
function changesSince({ run }: StoredRun, suite: Suite, { baselineId, changed }: ResumeOptions): string[] {
  // `--baseline latest` now names the run itself.
  const hasSameBaseline = !baselineId || run.baseline?.runId === baselineId || (run.baseline && run.id === baselineId);
  const changes = suiteChanges(run.suite, suite, { withHosts: true });
  const hasSameScope = changed ? run.baseline?.changed !== undefined : !isPartial(run);
  return [...changes, ...(hasSameBaseline ? [] : ["baseline"]), ...(hasSameScope ? [] : ["--changed"])];
}

function changedSuite({ run }: StoredRun, changes: string[]): InputError {
  return new InputError(
    `The run ${run.id} cannot be resumed, because the suite has changed in: ${changes.join(", ")}. Change it back, or leave out --resume.`,
  );
}

/** A run that was killed, or that has trials still to send and needs them for its verdict. */
function isUnfinishedRun(stored: StoredRun, { digest }: RunEntry, store: Store): boolean {
  if (!digest) return true;
  if (!hasTrialsDue(stored)) return false;
  const lacksTrials = ({ verdict, kind }: Reason): boolean =>
    verdict === "inconclusive" && /^(unfinished|given-up|threshold|corrections|no-calls|baseline|stored)$/.test(kind);
  return summaryOf(stored, store).reasons.some(lacksTrials);
}

function isOfEarlierNight({ startedAt }: Run): boolean {
  return Date.now() - Date.parse(startedAt) > hoursToResume * 3_600_000;
}

/** Its trials and the new ones would not be judged alike. */
const isOfOtherRelease = ({ release }: Run): boolean => release !== ownPackage.version;

function otherReleaseNote({ id, release }: Run): string {
  return `The run ${id} was begun by ${release ? `miscall ${release}` : "an earlier miscall"}, which judges otherwise`;
}

function latestToResume(store: Store, suite: Suite, options: ResumeOptions): StoredRun | { note?: string } {
  const { shard } = options;
  // A run that was judged again is not tonight's, and only its ID resumes it.
  const sent = store.list().filter((run) => run.kind === "run" && !run.digest?.isRejudged);
  const runs = options.changed ? sent : sent.filter((run) => !isPartialRun(run, store));
  const ofSuite = runs.filter((run) => run.name === suite.name);
  const ofShard = ofSuite.filter((run) => run.shard?.index === shard?.index && run.shard?.count === shard?.count);
  const [latest] = ofShard;
  if (!latest) {
    if (runs.length === 0 || (shard && ofSuite.some((run) => run.shard?.count === shard.count))) return {};
    throw new InputError(
      `${store.file} holds no run of the suite "${suite.name}"${ofSuite.length ? " with this --shard" : ""} to resume.`,
    );
  }

  // A suite of the same name, with other models say, may have run since.
  const own = ofShard.find(({ id }) => changesSince(store.open(id), suite, options).length === 0);
  const entry = own ?? latest;
  const stored = store.open(entry.id);
  const isOld = isOfEarlierNight(stored.run);
  // When a sharded job is tried again, the shards that had finished are still a part of it.
  if (own && shard && !isOld && !isOfOtherRelease(stored.run)) return stored;
  if (!isUnfinishedRun(stored, entry, store)) return { note: `The run ${entry.id} is finished, so this is a new one.` };
  if (isOfOtherRelease(stored.run)) return { note: `${otherReleaseNote(stored.run)}, so this is a new one.` };
  if (isOld)
    return {
      note: `The run ${entry.id} began more than ${hoursToResume} hours ago, so this is a new one. --resume-run ${entry.id} finishes the old one.`,
    };
  if (!own) throw changedSuite(stored, changesSince(stored, suite, options));
  return stored;
}

function namedToResume(store: Store, suite: Suite, runId: string, options: ResumeOptions): StoredRun {
  const stored = openMeasured(store, runId);
  if (isOfOtherRelease(stored.run))
    throw new InputError(`${otherReleaseNote(stored.run)}, so it cannot be resumed. Leave out --resume-run.`);
  const isSameShard = JSON.stringify(stored.run.shard) === JSON.stringify(options.shard);
  const changes = [...changesSince(stored, suite, options), ...(isSameShard ? [] : ["shard"])];
  if (changes.length > 0) throw changedSuite(stored, changes);
  return stored;
}

/**
 * The run to go on with, locked for this process, or else why a new one is to be started. An earlier night's verdict is
 * never given as tonight's, and two commands never pay for the same trials.
 */
export function runToResume(store: Store, suite: Suite, options: ResumeOptions): StoredRun | { note?: string } {
  const busy = (what: string): InputError =>
    new InputError(`Another process is sending ${what}. Nothing was sent: wait until it has ended.`);
  // Without this lock, two commands that both find nothing to resume would each start a run.
  const job = createHash("sha256")
    .update(JSON.stringify([measuredBy(suite, true), options.shard]))
    .digest("hex");
  if (!store.lock(job.slice(0, 12))) throw busy(`the suite "${suite.name}"`);
  const found = options.runId
    ? namedToResume(store, suite, options.runId, options)
    : latestToResume(store, suite, options);
  if ("run" in found && !store.lock(found.run.id)) throw busy(`the run ${found.run.id}`);
  return found;
}
