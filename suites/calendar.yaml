# yaml-language-server: $schema=../suite.schema.json
# Times in UTC, and nested attendees with email addresses.
# Name three model families: miscall run suites/calendar.yaml --base-url URL --model A --model B --model C
name: calendar
tools: tools/calendar.json
system: You manage the user's calendar.
minFamilies: 3
