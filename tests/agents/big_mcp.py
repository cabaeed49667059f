"""Another maker's MCP server, on stdio and without dependencies, whose results are big.

Each tool takes {"kb": N}, and has `NEEDLE` in the middle of its result. `variables` lists the
server's environment.
"""

import json
import os
import sys

NEEDLE = "the payment was declined"
PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk"
    "+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
SCHEMA = {"type": "object", "properties": {"kb": {"type": "number"}, "about": {"type": "string"}}}
TOOLS = [
    {
        "name": name,
        "description": name,
        "inputSchema": SCHEMA,
        "annotations": {"readOnlyHint": True},
    }
    for name in ["issues", "structured", "snapshot", "pictured", "fail", "variables"]
]


def issues(kb):
    count = int(kb * 1000 / 172)
    usual = {
        "state": "open",
        "user": {"login": "someone", "id": 4711},
        "body": "Steps follow. " * 4,
    }
    records = [{"number": 1000 + n, "title": f"Issue {n:04}", **usual} for n in range(count)]
    records[count // 2] |= {"state": "failed", "title": NEEDLE}
    return {"issues": records}


def snapshot(kb):
    count = int(kb * 1000 / 50)
    lines = [f'- link "Product number {n:05} in blue" [ref=e{n:04}]' for n in range(count)]
    lines[count // 2] = f'- alert "{NEEDLE}" [ref=e1]'
    return "\n".join(lines)


def result(name, kb):
    if name in ("issues", "structured"):
        text = json.dumps(issues(kb))
    else:
        text = " ".join(sorted(os.environ)) if name == "variables" else snapshot(kb)
    reply = {"content": [{"type": "text", "text": text}], "isError": name == "fail"}
    if name == "pictured":
        reply["content"].append({"type": "image", "data": PIXEL, "mimeType": "image/png"})
    return reply | ({"structuredContent": issues(kb)} if name == "structured" else {})


def answer(method, params):
    if method == "initialize":
        about = {"name": "big", "version": "1"}
        return {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": about}
    if method == "tools/call":
        return result(params["name"], (params.get("arguments") or {}).get("kb", 100))
    return {"tools/list": {"tools": TOOLS}, "ping": {}}.get(method)


if __name__ == "__main__":
    for line in sys.stdin:
        if "id" in (request := json.loads(line)):
            found = answer(request.get("method"), request.get("params") or {})
            unknown = {"error": {"code": -32601, "message": "unknown"}}
            reply = unknown if found is None else {"result": found}
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
