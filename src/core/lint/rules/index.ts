import type { LintRule } from "../rule.js";
import { allStrings } from "./all-strings.js";
import { confusableTools } from "./confusable-tools.js";
import { deepNesting } from "./deep-nesting.js";
import { enumInProse } from "./enum-in-prose.js";
import { formatWithoutExample } from "./format-without-example.js";
import { freeFormProgram } from "./free-form-program.js";
import { idWithoutProducer } from "./id-without-producer.js";
import { idWithoutSource } from "./id-without-source.js";
import { impossibleBounds } from "./impossible-bounds.js";
import { impossibleBranch } from "./impossible-branch.js";
import { invalidExample } from "./invalid-example.js";
import { limitInProse } from "./limit-in-prose.js";
import { listWithoutFilter } from "./list-without-filter.js";
import { manyRequired } from "./many-required.js";
import { missingDescription } from "./missing-description.js";
import { missingFormat } from "./missing-format.js";
import { missingUnit } from "./missing-unit.js";
import { mixedCasing } from "./mixed-casing.js";
import { modeSwitch } from "./mode-switch.js";
import { noAppend } from "./no-append.js";
import { noIdempotencyKey } from "./no-idempotency-key.js";
import { openObject } from "./open-object.js";
import { providerIgnores } from "./provider-ignores.js";
import { providerRefuses } from "./provider-refuses.js";
import { requiredWithDefault } from "./required-with-default.js";
import { strictRefuses } from "./strict-refuses.js";
import { toolName } from "./tool-name.js";
import { unboundedNumber } from "./unbounded-number.js";
import { undeclaredRequired } from "./undeclared-required.js";
import { unstatedDefault } from "./unstated-default.js";
import { vagueParameter } from "./vague-parameter.js";

export const rules: LintRule[] = [
  toolName,
  vagueParameter,
  mixedCasing,
  confusableTools,
  modeSwitch,
  openObject,
  enumInProse,
  limitInProse,
  unboundedNumber,
  missingFormat,
  allStrings,
  missingDescription,
  formatWithoutExample,
  missingUnit,
  idWithoutSource,
  idWithoutProducer,
  unstatedDefault,
  requiredWithDefault,
  manyRequired,
  deepNesting,
  freeFormProgram,
  noIdempotencyKey,
  noAppend,
  listWithoutFilter,
  undeclaredRequired,
  invalidExample,
  impossibleBounds,
  impossibleBranch,
  providerRefuses,
  strictRefuses,
  providerIgnores,
];
