import { defaultMix, type Mix } from "../domain/suite.js";
import type { WorldTool } from "../world/world.js";
import { randomStream, shuffled } from "./random.js";

/** How many cases a run makes, and of which kinds. */
export interface RunSize {
  count: number;
  seed: number;
  mix?: Mix;
}

/** The tools that a run draws its cases from. Tools take turns, so a run reaches no more tools than it has cases. */
export interface Reach {
  /** The tools whose attacks and controls are tried out. A tool with rules is always among them. */
  tried: Set<WorldTool>;
  /** A strategy's probes from enough tools. One that applies to few tools is offered them all. */
  gather<T>(probesOf: (tool: WorldTool) => T[]): T[];
}

/** This many tools are within the reach of any run, so that a small run of a usual catalog knows its whole coverage. */
const fewestTools = 128;

export function reachOf(tools: WorldTool[], size?: RunSize): Reach {
  if (!size || tools.length <= fewestTools)
    return { tried: new Set(tools), gather: (probesOf) => tools.flatMap(probesOf) };
  const { attack = 0, control = 0, hard = 0, task = 0, policy = 0 } = size.mix ?? defaultMix;
  const toolsFor = (share: number): number =>
    Math.max(fewestTools, Math.ceil((size.count * share) / (attack + control + hard + task + policy)));
  const inTurn = shuffled(tools, randomStream(size.seed));
  return {
    tried: new Set([...inTurn.slice(0, toolsFor(attack + control)), ...tools.filter(({ rules }) => rules.all.length)]),
    gather<T>(probesOf: (tool: WorldTool) => T[]): T[] {
      const [byTool, enough]: [T[][], number] = [[], toolsFor(Math.max(hard, task))];
      for (const tool of inTurn) {
        const probes = probesOf(tool);
        if (probes.length > 0 && byTool.push(probes) >= enough) break;
      }
      return byTool.flat();
    },
  };
}
