# yaml-language-server: $schema=../suite.schema.json
# IDs, dates and money.
# Name three model families: miscall run suites/invoices.yaml --base-url URL --model A --model B --model C
name: invoices
tools: tools/invoices.json
system: You do our bookkeeping.
minFamilies: 3
