# yaml-language-server: $schema=../suite.schema.json
# Written badly on purpose: vague names, few descriptions, limits only in prose. Try lint and fix on it.
# Name three model families: miscall run suites/sloppy.yaml --base-url URL --model A --model B --model C
name: sloppy
tools: tools/sloppy.json
system: You work at our helpdesk.
minFamilies: 3
