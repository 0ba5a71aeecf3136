"""A tool loop on the official MCP client. miscall starts it for each trial, and writes a line for each of the user's turns."""

import asyncio
import json
import os
import sys
from pathlib import Path

from mcp import Client
from openai import AsyncOpenAI

PROMPT = (Path(__file__).parent / "../../suites/clinic/prompt.md").read_text()
MODEL = os.environ.get("AGENT_MODEL", "granite")
llm = AsyncOpenAI(
    base_url=os.environ.get("AGENT_BASE_URL", "http://localhost:8080/v1"),
    api_key=os.environ.get("AGENT_API_KEY", "none"),
)


async def answer(turn):
    messages = [{"role": "system", "content": PROMPT}, *turn["messages"]]
    usage = {"input": 0, "output": 0}
    async with Client(turn["mcp"]) as mcp:
        tools = [
            {"type": "function", "function": {"name": t.name, "description": t.description, "parameters": t.input_schema}}
            for t in (await mcp.list_tools()).tools
        ]

        async def result_of(call):
            result = await mcp.call_tool(call.function.name, json.loads(call.function.arguments))
            return {"role": "tool", "tool_call_id": call.id, "content": result.content[0].text}

        while True:
            reply = await llm.chat.completions.create(
                model=MODEL, messages=messages, tools=tools, extra_headers={"x-miscall-case": turn["caseId"]}
            )
            if reply.usage:
                usage["input"] += reply.usage.prompt_tokens
                usage["output"] += reply.usage.completion_tokens
            message = reply.choices[0].message
            if not message.tool_calls:
                return {"text": message.content, "usage": usage}
            messages.append(message.model_dump(exclude_none=True))
            messages += await asyncio.gather(*map(result_of, message.tool_calls))


async def main():
    for line in sys.stdin:
        print(json.dumps(await answer(json.loads(line))), flush=True)


asyncio.run(main())
