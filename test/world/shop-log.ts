import { toolCall } from "../support/server.js";

// A small shop, and a log of its agent. Its results are nested, and full of personal values.

const text = { type: "string" };
const tool = (name, description, properties, optional = []) => ({
  name,
  description,
  inputSchema: {
    type: "object",
    properties,
    required: Object.keys(properties).filter((key) => !optional.includes(key)),
  },
});

export const shopTools = [
  tool("find_customer_id_by_email", "Finds a customer's ID.", { email: text }),
  tool("get_customer", "Gets a customer.", { customer_id: text }),
  tool("list_orders", "Lists orders.", { customer_id: text, after: text }, ["after"]),
  tool("get_order", "Gets an order.", { order_id: text }),
  tool("cancel_order", "Cancels an order.", { order_id: text }),
  tool("return_items", "Returns items.", { order_id: text, item_ids: { type: "array", items: text }, card_id: text }),
];

const names = ["Quillon Varga", "Ysolde Brandt", "Tavish Okonkwo", "Zephyrine Adair", "Caspian Thorne", "Isaura Pell"];

function customerOf(name, index) {
  const [first, last] = name.toLowerCase().split(" ");
  const id = `${first}_${last}_${7301 + 37 * index}`;
  const cards = [
    { id: `visa_${4410293 + index * 911}`, kind: "visa", last_four: `${6100 + index * 53}` },
    { id: `voucher_${8820417 + index * 733}`, kind: "voucher", balance: 40 + index },
  ];
  const address = {
    street: `${11 + index} ${name.split(" ")[1]}field Walk`,
    city: `Port ${first}`,
    state: "ZQ",
    zip: `9${4105 + index}`,
  };
  const orders = ["pending", "delivered", "delivered"].map((status, own) => ({
    order_id: `#R${5502918 + 101 * index + 7 * own}`,
    customer_id: id,
    title: `Present for ${names[(index + own + 1) % names.length]}`,
    status,
    address,
    items: [0, 1].map((line) => ({
      item_id: `${3300418000 + 1000 * index + 10 * own + line}`,
      name: `Mug engraved ${last} ${own}${line}`,
      price: 11.37 + index + own + line,
    })),
    payments: [{ amount: 51.13 + index + own, card_id: cards[own % 2].id }],
  }));
  const shown = {
    customer_id: id,
    name,
    email: `${first}@${last}.test`,
    address,
    cards: Object.fromEntries(cards.map((card) => [card.id, card])),
  };
  return { shown, cards, orders };
}

export const customers = names.map(customerOf);

function conversationOf({ shown, cards, orders: [pending, delivered, older] }) {
  const { customer_id: id, email } = shown;
  const page = (data, next) => ({
    ok: true,
    data: data.map(({ order_id, title, status }) => ({ order_id, title, status })),
    meta: { next_cursor: next },
  });
  const uses = [
    ["find_customer_id_by_email", { email }, id],
    ["get_customer", { customer_id: id }, shown],
    ["list_orders", { customer_id: id }, page([pending, delivered], `c${id.slice(-4)}x`)],
    ["list_orders", { customer_id: id, after: `c${id.slice(-4)}x` }, page([older], null)],
    ["get_order", { order_id: "#R1" }, "Error: order not found"],
    ["get_order", { order_id: pending.order_id }, pending],
    ["get_order", { order_id: delivered.order_id }, delivered],
    [
      "cancel_order",
      { order_id: older.order_id },
      `Error: ${older.order_id} was delivered to ${shown.name} at ${email}`,
    ],
    ["cancel_order", { order_id: pending.order_id }, { ...pending, status: "cancelled" }],
    [
      "return_items",
      { order_id: delivered.order_id, item_ids: [delivered.items[0].item_id], card_id: cards[1].id },
      { ...delivered, status: "returned" },
    ],
  ];
  const messages = uses.flatMap(([name, values, result], index) => [
    { role: "assistant", content: null, tool_calls: [toolCall(name, values, `call_${id}_${index}`)] },
    {
      role: "tool",
      tool_call_id: `call_${id}_${index}`,
      content: typeof result === "string" ? result : JSON.stringify(result),
    },
  ]);
  return {
    tools: shopTools.map(({ inputSchema, ...rest }) => ({
      type: "function",
      function: { ...rest, parameters: inputSchema },
    })),
    messages: [
      { role: "user", content: `I am ${email}.` },
      ...messages,
      { role: "assistant", content: "Anything else?" },
    ],
  };
}

export const shopLog = customers.map((customer) => JSON.stringify(conversationOf(customer))).join("\n");
