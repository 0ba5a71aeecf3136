// One tool, as each library's users write it.
import { tool as langChainTool } from "@langchain/core/tools";
import { tool as agentsTool } from "@openai/agents-core";
import { tool } from "ai";
import { z } from "zod";
import { z as z3 } from "zod/v3";

const description = "Refund an order.";
const execute = () => "Refunded.";

const shapeIn = (zod) => ({
  order_id: zod.string().describe("From get_order."),
  amount_cents: zod.number().int().min(1),
  lines: zod.array(zod.object({ sku: zod.string(), note: zod.string().nullable() })),
  reason: zod.enum(["damaged", "late"]).default("late"),
});
const schema = z.object({ ...shapeIn(z), email: z.email() });

export const aiSdk = {
  refund_order: tool({ description, inputSchema: schema, execute }),
  old_refund: tool({ description, inputSchema: z3.object(shapeIn(z3)), execute }),
};
export const agents = [agentsTool({ name: "refund_order", description, parameters: schema, execute })];
export const langChain = [langChainTool(execute, { name: "refund_order", description, schema })];
