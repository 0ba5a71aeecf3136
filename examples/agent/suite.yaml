# yaml-language-server: $schema=../../suite.schema.json
# The shop's tasks on an agent. AGENT_BASE_URL, AGENT_MODEL and AGENT_API_KEY tell agent.ts where its model is.
name: shop-agent
tools: ../../suites/tools/shop-tasks.json
generate: 15
mix: { task: 1 }
models:
  - { id: shop-agent, agent: ./agent.ts, concurrency: 1, timeout: 300 }
