# yaml-language-server: $schema=../suite.schema.json
# A small shop's tools on two small models that run on this computer. No key is needed.
name: local
tools: tools/shop-tasks.json
models:
  - local:ibm-granite/granite-4.0-350m
  - local:HuggingFaceTB/SmolLM2-1.7B-Instruct
generate: 12
mix: { attack: 5, control: 1, hard: 2, task: 4 }
minFamilies: 2
