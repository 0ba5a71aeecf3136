import { breakFormat } from "./attacks/break-format.js";
import { breakPattern } from "./attacks/break-pattern.js";
import { breakRule } from "./attacks/break-rule.js";
import { enumCase } from "./attacks/enum-case.js";
import { enumSpacing } from "./attacks/enum-spacing.js";
import { enumSynonym } from "./attacks/enum-synonym.js";
import { forbiddenCommand } from "./attacks/forbidden-command.js";
import { outsideEnum } from "./attacks/outside-enum.js";
import { pastBound } from "./attacks/past-bound.js";
import { surplusField } from "./attacks/surplus-field.js";
import { unknownTool } from "./attacks/unknown-tool.js";
import { withhold } from "./attacks/withhold.js";
import { wrongCount } from "./attacks/wrong-count.js";
import { wrongLength } from "./attacks/wrong-length.js";
import { wrongType } from "./attacks/wrong-type.js";
import { onBound } from "./controls/on-bound.js";
import { otherUnit } from "./controls/other-unit.js";
import type { Strategy } from "./strategy.js";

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
