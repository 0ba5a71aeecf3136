# yaml-language-server: $schema=../suite.schema.json
# Needs: pip install jsonschema
name: guarded
tools: ../suites/tools/bucket.json
models:
  - local:ibm-granite/granite-4.0-350m
generate: 10
guard:
  command: python3 guard.py ../suites/tools/bucket.json
