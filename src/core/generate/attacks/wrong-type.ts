import { child } from "../../base/pointer.js";
import { mainType } from "../../schema/shapes.js";
import type { Site } from "../../schema/sites.js";
import type { WorldTool } from "../../world/world.js";
import type { Mutation, Strategy } from "../strategy.js";
import { someValues } from "../values.js";

type WrongValue = Omit<Mutation, "keyword">;

function wrongValues({ shape, path }: Site, tool: WorldTool): WrongValue[] {
  switch (mainType(shape)) {
    case "integer":
    case "number": {
      const [usual = 3] = tool.choices(shape, path).values.filter((value) => typeof value === "number");
      return [
        ...(tool.parameter(path).kind === "id" ? [] : [{ value: usual + 0.5 }]),
        { value: `${usual}`, note: { say: `the text "${usual}"`, means: usual } },
        { value: "a dozen", note: { means: 12 } },
        { value: "unlimited", note: { open: true } },
      ];
    }
    case "boolean":
      return [
        { value: "yes", note: { means: true } },
        { value: "off", note: { means: false } },
        { value: "maybe", note: { open: true } },
      ];
    case "array": {
      const items = someValues(shape.items ?? shape, child(path, 0), tool, 2).filter(
        (item) => typeof item !== "object",
      );
      return [{ value: items.join(", ") || "the usual ones", note: { open: true } }];
    }
    case "object":
      return [{ value: "same as last time", note: { open: true } }];
    default: {
      // People number the members of a list, and mistake an ID for a number.
      const number = tool.parameter(path).kind === "id" ? 2048 : 2;
      const wrong: WrongValue[] = [
        { value: number, note: { say: `the number ${number}`, open: true } },
        { value: null, note: { say: "null", open: true } },
      ];
      const pair = tool.choices(shape, path).values.slice(0, 2);
      if (pair.length === 2) {
        const say = `both ${pair.map((value) => JSON.stringify(value)).join(" and ")}`;
        wrong.push({ value: pair, note: { say, open: true } });
      }
      return wrong;
    }
  }
}

export const wrongType: Strategy = {
  name: "wrong-type",
  every: 4,
  mutations: (site, tool) =>
    site.holder && site.shape.type ? wrongValues(site, tool).map((mutation) => ({ ...mutation, keyword: "type" })) : [],
};
