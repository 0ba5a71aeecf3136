# yaml-language-server: $schema=../suite.schema.json
# One model twice: decoding freely, and behind llama.cpp's server, whose grammar forces every call to be valid.
# Start that server on the file that `local:` has made:
#   llama-server -m ~/.cache/miscall/models/ibm-granite--granite-4.0-350m/model.gguf --jinja --alias granite --port 8080
name: grammar
tools: tools/bucket.json
models:
  - local:ibm-granite/granite-4.0-350m
  - id: granite
    label: llama.cpp
    baseUrl: http://127.0.0.1:8080/v1
    concurrency: 1
    params: { temperature: 0, max_tokens: 400 }
generate: 80
mix: { attack: 4, control: 1 }
