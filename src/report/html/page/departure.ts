import type { Departure, Piece, ShownChange, StepPair } from "../../conversation/shown.js";
import { make } from "./elements.js";
import { piecesOf } from "./messages.js";

/** On a phone the cells stand beneath each other, and each then shows its label. */
function cell(label: string, ...children: (Node | string)[]): HTMLElement {
  const element = make("div", "", ...children);
  element.dataset.label = label;
  return element;
}

const labels = { careful: "a careful model", made: "this model" };

const headOf = (titles: string[]): HTMLElement => make("div", "head", ...titles.map((title) => make("div", "", title)));

function stepRow({ careful, made }: StepPair, index: number, parting: number): HTMLElement {
  const side = (label: string, pieces?: Piece[]): HTMLElement =>
    cell(label, pieces ? make("code", "", ...piecesOf(pieces)) : make("span", "quiet", "–"));
  const number = make("div", "", `${index + 1}`, index === parting ? make("span", "tag bad", "they part") : "");
  return make(
    "div",
    index === parting ? "parting" : "",
    number,
    side(labels.careful, careful),
    side(labels.made, made),
  );
}

function changeRow({ place, before, careful, made }: ShownChange): HTMLElement {
  return make(
    "div",
    "",
    make("div", "", place),
    cell("before", make("code", "", before)),
    cell(labels.careful, make("code", "", careful)),
    cell(labels.made, make("code", "", careful === made ? made : make("mark", "", made))),
  );
}

export function departureOf({ steps, parting, changes, aboutChanges }: Departure): HTMLElement[] {
  const stepRows = steps.map((pair, index) => stepRow(pair, index, parting));
  const changeRows =
    changes.length > 0 ? [headOf(["row", "before", labels.careful, labels.made]), ...changes.map(changeRow)] : [];
  return [
    make("h3", "", `The steps, which part at ${parting + 1}`),
    make("div", "beside steps", headOf(["step", labels.careful, labels.made]), ...stepRows),
    make("h3", "", "The rows that changed"),
    make("div", "beside changes", ...changeRows),
    make("p", "quiet", aboutChanges),
    make("h3", "", "The conversation"),
  ];
}
