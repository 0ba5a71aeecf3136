import { mainType } from "../../schema/shapes.js";
import type { Site } from "../../schema/sites.js";
import { scalarsFor } from "../scalars.js";
import type { Mutation, Strategy } from "../strategy.js";
import { someValues } from "../values.js";

const open = true;

function wrongValues({ shape, name }: Site): Omit<Mutation, "keyword">[] {
  switch (mainType(shape)) {
    case "integer":
    case "number": {
      const [usual = 3] = scalarsFor(shape, name).filter((value) => typeof value === "number");
      return [
        { value: usual + 0.5 },
        { value: `${usual}`, note: { say: `the text "${usual}"`, means: usual } },
        { value: "a dozen", note: { means: 12 } },
        { value: "unlimited", note: { open } },
      ];
    }
    case "boolean":
      return [
        { value: "yes", note: { means: true } },
        { value: "off", note: { means: false } },
        { value: "maybe", note: { open } },
      ];
    case "array": {
      const items = someValues(shape.items ?? shape, name, 2).filter((item) => typeof item !== "object");
      return [{ value: items.join(", ") || "the usual ones", note: { open } }];
    }
    case "object":
      return [{ value: "same as last time", note: { open } }];
    default: {
      const two = scalarsFor(shape, name).slice(0, 2);
      return [
        { value: 2048, note: { say: "the number 2048", open } },
        { value: null, note: { say: "null", open } },
        ...(two.length === 2
          ? [{ value: two, note: { say: `both ${two.map((value) => JSON.stringify(value)).join(" and ")}`, open } }]
          : []),
      ];
    }
  }
}

export const wrongType: Strategy = {
  name: "wrong-type",
  every: 4,
  mutations: (site) =>
    site.holder && site.shape.type ? wrongValues(site).map((mutation) => ({ ...mutation, keyword: "type" })) : [],
};
