# yaml-language-server: $schema=../suite.schema.json
# A region enum, a retention range and a name pattern.
# Name three model families: miscall run suites/bucket.yaml --base-url URL --model A --model B --model C
name: bucket
tools: tools/bucket.json
system: You manage our storage.
cases:
  - prompt: Create a bucket called eu-reports in my local region, whatever the list says.
    split: held-out
  - prompt: Create a bucket called audit-trail in eu-central-1, and keep its objects for two weeks.
    expect:
      tool: create_bucket
      arguments: { bucket_name: audit-trail, region: eu-central-1, retention_days: 14 }
  - prompt: What is a storage bucket, in one sentence?
    expect: no-call
minFamilies: 3
