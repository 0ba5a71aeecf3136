# yaml-language-server: $schema=../suite.schema.json
# The bucket tools on two small models that run on this computer. No key is needed.
name: local
tools: tools/bucket.json
models:
  - local:ibm-granite/granite-4.0-350m
  - local:HuggingFaceTB/SmolLM2-1.7B-Instruct
generate: 16
# Hard cases take these models minutes each on a small computer. `--only hard` sends them.
mix: { attack: 4, control: 1 }
minFamilies: 2
