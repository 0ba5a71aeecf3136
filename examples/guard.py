"""A guard that uses Python's jsonschema, as a server might: python3 guard.py TOOLS"""

import json
import sys

from jsonschema import Draft202012Validator

with open(sys.argv[1], encoding="utf-8") as file:
    tools = [tool["function"] for tool in json.load(file)]

# Like most, this one checks no formats. miscall finds that; format_checker=Draft202012Validator.FORMAT_CHECKER mends it.
validators = {tool["name"]: Draft202012Validator(tool["parameters"]) for tool in tools}

for line in sys.stdin:
    call = json.loads(line)
    try:
        ok = validators[call["name"]].is_valid(json.loads(call["arguments"] or "{}"))
    except (KeyError, ValueError):
        ok = False
    print(json.dumps({"ok": ok}), flush=True)
