"""miscall as a test of a Python project."""

import json
import subprocess
from pathlib import Path


def test_agent_uses_its_tools_right():
    suite = Path(__file__).with_name("miscall.yaml")
    run = subprocess.run(["npx", "--no", "miscall", "run", suite, "--json"], capture_output=True, text=True)
    assert run.stdout, run.stderr
    report = json.loads(run.stdout)
    reasons = [reason["text"] for reason in report["reasons"]]
    findings = [f"{f['example']['message']} See: npx miscall show {f['example']['trial']}" for f in report["findings"]]
    assert report["verdict"] == "pass", "\n".join(reasons + findings)
