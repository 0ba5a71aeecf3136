import { itemAt } from "../../base/item-at.js";
import { chores, problems } from "../../world/stock/texts.js";

const teams = ["Support", "Finance", "The platform team", "Quality assurance", "Operations", "The night shift"];

const entries: ((team: string, problem: string, chore: string, count: number) => string)[] = [
  (team, problem, _, count) => `${team} reports "${problem}". It has happened ${count} times, mostly on Mondays.`,
  (team, _, chore, count) =>
    `${team} will ${chore.charAt(0).toLowerCase() + chore.slice(1)} within ${count} days, and tell us if that slips.`,
  (team, problem, _, count) =>
    `${problem}, but only for accounts with more than ${count * 10} records. ${team} has a workaround.`,
  (team, _, chore, count) =>
    `${chore}: this is ${count}% done. ${team} is waiting for a second review before going on.`,
  (team, problem, _, count) => `${team} wrote to ${count} customers about "${problem}", and two have replied so far.`,
];

/** Numbered notes of at most this length. No two lines are alike, so a line that is lost or doubled shows. */
export function notesOfLength(length: number, draw: number): string {
  let text = `Notes from week ${1 + (draw % 50)}\n`;
  for (let line = 1; ; line++) {
    const pick = <T>(items: T[], stride: number): T =>
      itemAt(items, (draw + line * stride + Math.floor(line / 7)) % items.length);
    const entry = pick(entries, 2)(
      pick(teams, 5),
      pick(problems(), 3),
      pick(chores(), 1),
      3 + ((draw + line * 37) % 90),
    );
    const longer = `${text}\n${line}. ${entry}`;
    if (longer.length > length) return text.trimEnd();
    text = longer;
  }
}

const circumstances = [
  "It first came up on a Monday, in a call of about twenty minutes, and was written down only the day after.",
  "Two people have looked into it since then, and both came to the same view, although for different reasons.",
  "There was some back and forth by email, most of it about who should take it on and by when.",
  "A colleague remembers something like it from last spring, but could not find any notes on that.",
  "Everyone who is affected has been told, and nobody has raised an objection so far.",
  "It is not urgent in itself, though it should not be left until the end of the month.",
  "Should anything be unclear, the person who took the first call is in the office every morning.",
];

/** A gist, told at about this length. */
export function atLength(gist: string, length: number, draw: number): string {
  const lines = [gist];
  for (let index = 0; lines.join("\n").length < length && index < circumstances.length; index++)
    lines.push(itemAt(circumstances, (draw + index) % circumstances.length));
  return lines.join("\n");
}
