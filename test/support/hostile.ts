import { caseNumber, project, writtenSuite } from "./cli.js";
import { calls, fails, goodBucket, says, serve } from "./server.js";

export const hostile =
  '=1+1 </script><img src=x onerror="document.title=1"> [a](http://x.test) | @team \u001b[2J\u0000\u202e';

/** A stored run in which every name and text is hostile. It has violations, a slip and an error. */
export async function hostileRun() {
  const replies = [
    calls("create_bucket", { ...goodBucket, region: "mars", [hostile]: hostile }, { model: hostile }),
    calls(hostile, hostile, { model: hostile }),
    calls("create_bucket", goodBucket, { model: hostile }),
    says(hostile, { model: hostile }),
    fails(400, { message: hostile }),
  ];
  const server = await serve((request) => (request.isCorrection ? says(hostile) : replies[caseNumber(request)]));
  const cases = replies.map((_, index) => ({
    prompt: `${hostile} case ${index}`,
    expect: { tool: "create_bucket", arguments: { region: "us-west-2" } },
  }));
  const own = project({ "suite.json": writtenSuite(server.url, 0, { name: hostile, cases }) });
  return {
    ...own,
    ...(await own.run("run suite.json --out r.xml --out r.md --out csv=r.data --out r.html --out r.json")),
  };
}
