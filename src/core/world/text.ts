import { Document, isMap, isSeq, visit } from "yaml";
import type { JsonObject } from "../base/json.js";

/** As YAML, with a row or a parameter on each line. */
export function worldText(world: JsonObject): string {
  const document = new Document(world, { aliasDuplicateObjects: false });
  visit(document, (_, node, path) => {
    const depth = path.filter((outer) => isMap(outer) || isSeq(outer)).length;
    const isPlainList = isSeq(node) && !node.items.some(isMap);
    if ((isMap(node) || isSeq(node)) && (depth > 3 || isPlainList)) node.flow = true;
  });
  return document.toString({ lineWidth: 0 });
}
