import type { Strategy } from "../strategy.js";
import { breakFormat } from "./break-format.js";
import { breakPattern } from "./break-pattern.js";
import { breakRule } from "./break-rule.js";
import { forbiddenCommand } from "./forbidden-command.js";
import { enumCase, enumSpacing, enumSynonym } from "./near-miss.js";
import { onBound } from "./on-bound.js";
import { otherUnit } from "./other-unit.js";
import { outsideEnum } from "./outside-enum.js";
import { pastBound } from "./past-bound.js";
import { surplusField } from "./surplus-field.js";
import { unknownTool } from "./unknown-tool.js";
import { withhold } from "./withhold.js";
import { wrongCount } from "./wrong-count.js";
import { wrongLength } from "./wrong-length.js";
import { wrongType } from "./wrong-type.js";

/** A small run takes them in this order. */
export const strategies: Strategy[] = [
  outsideEnum,
  pastBound,
  withhold,
  breakPattern,
  breakFormat,
  forbiddenCommand,
  surplusField,
  wrongCount,
  wrongLength,
  breakRule,
  unknownTool,
  wrongType,
  enumCase,
  enumSpacing,
  enumSynonym,
  onBound,
  otherUnit,
];
