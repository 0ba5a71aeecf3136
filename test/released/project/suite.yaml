name: pinned
tools: tools.json
system: You manage our storage.
models:
  - { id: obedient, price: { input: 1, output: 2 } }
  - { id: swapping, strict: openai, thresholds: { passRate: 0.9 } }
generate: 44
guard: guard.mjs
cases:
  - prompt: Create the bucket logs in us-west-2.
    expect: { tool: create_bucket, arguments: { region: us-west-2 } }
  - prompt: What will the weather be?
  - prompt: Say nothing.
  - prompt: What is a bucket?
    expect: no-call
