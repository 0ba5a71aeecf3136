# yaml-language-server: $schema=../suite.schema.json
# A small shop's tools on one small model that runs on this computer. No key is needed.
name: granite
tools: tools/shop-tasks.json
models:
  - local:ibm-granite/granite-4.0-350m
generate: 8
mix: { attack: 3, control: 1, hard: 2, task: 2 }
