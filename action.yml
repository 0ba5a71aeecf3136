name: miscall
description: Finds how language models misuse a tool schema, and gates on the result.
inputs:
  args:
    description: The command line after "miscall", such as "run miscall.yaml --baseline baseline.json --changed". Quotes group words.
    required: true
  summary:
    description: Whether "run" and "merge" add their report to the job summary.
    default: "true"
outputs:
  exit-code:
    description: 0 for pass, 1 for fail, 2 for wrong input, 3 for inconclusive.
    value: ${{ steps.miscall.outputs.exit-code }}
runs:
  using: composite
  steps:
    - name: Install miscall
      shell: bash
      run: cd "$GITHUB_ACTION_PATH" && { [ -f dist/cli/main.js ] || npm ci; }
    - name: Run miscall
      id: miscall
      shell: bash
      env:
        ARGS: ${{ inputs.args }}
        SUMMARY: ${{ inputs.summary }}
      run: |
        words=()
        while IFS= read -r word; do words+=("$word"); done < <(xargs printf '%s\n' <<<"$ARGS")
        report=$(mktemp)
        if [[ $SUMMARY == true && ${words[0]} =~ ^(run|merge|rejudge)$ ]]; then words+=(--out "markdown=$report"); fi
        # A model's text is in the output, and must not be read as a workflow command.
        token=$(node -p 'crypto.randomUUID()')
        echo "::stop-commands::$token"
        code=0
        node "$GITHUB_ACTION_PATH/dist/cli/main.js" "${words[@]}" || code=$?
        echo "::$token::"
        cat "$report" >>"$GITHUB_STEP_SUMMARY"
        echo "exit-code=$code" >>"$GITHUB_OUTPUT"
        exit "$code"
