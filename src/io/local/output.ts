import { findNodeAtLocation, parseTree } from "jsonc-parser";
import { parseJson } from "../../core/base/json.js";

interface WrittenCall {
  name: string;
  arguments: string;
}

/** Splits what a model wrote into its text and its calls. Arguments are cut out as written, and never repaired. */
export function splitOutput(output: string): { content: string; calls: WrittenCall[] } {
  const calls: WrittenCall[] = [];
  const content = output
    .replace(/^\s*<think>.*?<\/think>/s, "")
    .replace(/<tool_call>(.*?)(?:<\/tool_call>|$)/gs, (_, block: string) => {
      calls.push(...callsIn(block.trim()));
      return "";
    });
  return { content: content.trim(), calls };
}

function callsIn(block: string): WrittenCall[] {
  // `parseTree` forgives mistakes, so it is given only what is valid JSON.
  const tree = parseJson(block) === undefined ? undefined : parseTree(block);
  if (!tree) return [{ name: /"name"\s*:\s*"([^"]*)"/.exec(block)?.[1] ?? "", arguments: block }];
  return (tree.type === "array" ? (tree.children ?? []) : [tree]).map((call) => {
    const given = findNodeAtLocation(call, ["arguments"]);
    const written = given ? block.slice(given.offset, given.offset + given.length) : "";
    // On the wire the arguments are a string, and some models were trained to write them so.
    return {
      name: String(findNodeAtLocation(call, ["name"])?.value ?? ""),
      arguments: given?.type === "string" ? String(given.value) : written,
    };
  });
}
