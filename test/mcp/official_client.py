"""Uses the server through the official Python client, in each era of the protocol, and prints what it saw."""

import asyncio
import json
import os
import sys

from mcp import Client, StdioServerParameters


async def visit(mode):
    server = StdioServerParameters(command=sys.argv[1], args=sys.argv[2:], env=dict(os.environ))
    async with Client(server, mode=mode) as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        await client.call_tool("memory_remember", {"collection": "lessons", "text": f"The {mode} way works."})
        recall = await client.call_tool("memory_recall", {"collection": "lessons", "query": mode, "limit": 1})
        refused = await client.call_tool("state_write_draft", {"value": 7})
        return {
            "protocol": client.protocol_version,
            "type": tools["state_write_draft"].input_schema["properties"]["value"]["type"],
            "recalled": recall.structured_content["results"][0]["text"],
            "feedback": refused.is_error and refused.content[0].text,
        }


async def main():
    print(json.dumps(await asyncio.gather(visit("auto"), visit("legacy"))))


asyncio.run(main())
