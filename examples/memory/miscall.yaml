# yaml-language-server: $schema=../../suite.schema.json
# A scenario on the reference memory server. Each trial has a server and a file of its own.
name: memory
tools: { mcp: { command: npx --no @modelcontextprotocol/server-memory } }
backend:
  command: npx --no @modelcontextprotocol/server-memory
  env: { MEMORY_FILE_PATH: "${MISCALL_DIR}/memory.jsonl" }
system: You keep notes for the user in a knowledge graph. Read it before you say what it holds.
generate: 0
cases:
  - prompt: Remember a project called Heron, and that it ships on 4 March.
    user:
      - Add that its budget is 12,000 euros.
      - Read your notes back to me. When does Heron ship?
    expect:
      acts: [{ tool: create_entities }, { tool: add_observations }]
      says: "4(th)? March|March 4"
