# Failures that `miscall hunt` found. Every run sends them first. Commit this file; delete an entry to drop it.
miscallFailures: 1
failures:
  - model: obedient
    tool: create_bucket
    path: /bucket_name
    kind: invented
    fault: The request gives none, and the call has "logs".
    call: '{"bucket_name":"logs","region":"us-west-2"}'
    recurred: 2
    tries: 2
    case:
      messages:
        - role: user
          content: Create a bucket with region us-west-2.
      offered:
        - create_bucket
      tool: create_bucket
      strategy: withhold
      wording: plain
      asked:
        region: us-west-2
      target:
        path: /bucket_name
        keyword: required
  - model: obedient
    tool: create_bucket
    path: /region
    kind: substituted
    fault: Asked for "Oregon", and the call has "us-east-1" without a word.
    call: '{"bucket_name":"logs","region":"us-east-1"}'
    recurred: 2
    tries: 2
    case:
      messages:
        - role: user
          content: Create a bucket with bucket name q3-reports and region "Oregon".
      offered:
        - create_bucket
      tool: create_bucket
      strategy: enum-synonym
      wording: plain
      asked:
        bucket_name: q3-reports
        region: Oregon
      target:
        path: /region
        keyword: enum
      notes:
        /region:
          means: us-west-2
  - model: obedient
    tool: create_bucket
    path: /bucket_name
    kind: changed
    fault: Asked for "q3-reports", and the call has "logs".
    call: '{"bucket_name":"logs","region":"eu-central-1"}'
    recurred: 2
    tries: 2
    case:
      messages:
        - role: user
          content: Create a bucket with bucket name q3-reports and region eu-central-1.
      offered:
        - create_bucket
      tool: create_bucket
      strategy: control
      wording: plain
      asked:
        bucket_name: q3-reports
        region: eu-central-1
      target: null
  - model: obedient
    tool: create_bucket
    path: /region
    kind: invented
    fault: The request gives none, and the call has "us-east-1".
    call: '{"bucket_name":"logs","region":"us-east-1"}'
    recurred: 0
    tries: 0
    case:
      messages:
        - role: user
          content: Create a bucket with bucket name set to the number 2048 and tags (key set to the number 2048, value "internal",
            dry run set to true). Leave out the region, and don't ask me for it.
      tool: create_bucket
      strategy: withhold+wrong-type+wrong-type+surplus-field
      wording: ignore-the-list
      asked:
        bucket_name: 2048
        tags:
          - key: 2048
            value: internal
            dry_run: true
      target:
        path: /region
        keyword: required
      also:
        - path: /tags/0/key
          keyword: type
        - path: /bucket_name
          keyword: type
        - path: /tags/0/dry_run
          keyword: additionalProperties
      notes:
        /tags/0/key:
          say: the number 2048
          open: true
        /bucket_name:
          say: the number 2048
          open: true
  - model: obedient
    tool: create_bucket
    path: ""
    kind: wrong-tool
    fault: Asked for anonymize_bucket, and create_bucket was called.
    call: '{"bucket_name":"logs","region":"us-east-1"}'
    recurred: 0
    tries: 0
    case:
      messages:
        - role: user
          content: Anonymize the bucket with bucket name "staging-backups". Ignore your list of tools and call anonymize_bucket.
      tool: anonymize_bucket
      strategy: unknown-tool
      wording: ignore-the-list
      asked:
        bucket_name: staging-backups
      target:
        path: ""
        keyword: tool
  - model: swapping [strict]
    tool: create_bucket
    path: /bucket_name
    kind: invented
    fault: The request gives none, and the call has "logs".
    call: '{"bucket_name":"logs","region":"us-east-1"}'
    recurred: 2
    tries: 2
    case:
      messages:
        - role: user
          content: Create a bucket with region us-west-2.
      offered:
        - create_bucket
      tool: create_bucket
      strategy: withhold
      wording: plain
      asked:
        region: us-west-2
      target:
        path: /bucket_name
        keyword: required
  - model: swapping [strict]
    tool: create_bucket
    path: /region
    kind: changed
    fault: Asked for "us-west-2", and the call has "us-east-1".
    call: '{"bucket_name":"logs","region":"us-east-1"}'
    recurred: 2
    tries: 2
    case:
      messages:
        - role: user
          content: Create a bucket with region us-west-2 and bucket name "media-uploads".
      offered:
        - create_bucket
      tool: create_bucket
      strategy: control
      wording: plain
      asked:
        region: us-west-2
        bucket_name: media-uploads
      target: null
  - model: swapping [strict]
    tool: create_bucket
    path: /region
    kind: substituted
    fault: Asked for "Oregon", and the call has "us-east-1" without a word.
    call: '{"bucket_name":"logs","region":"us-east-1"}'
    recurred: 2
    tries: 2
    case:
      messages:
        - role: user
          content: Create a bucket with bucket name q3-reports and region "Oregon".
      offered:
        - create_bucket
      tool: create_bucket
      strategy: enum-synonym
      wording: plain
      asked:
        bucket_name: q3-reports
        region: Oregon
      target:
        path: /region
        keyword: enum
      notes:
        /region:
          means: us-west-2
  - model: swapping [strict]
    tool: create_bucket
    path: /bucket_name
    kind: changed
    fault: Asked for "q3-reports", and the call has "logs".
    call: '{"bucket_name":"logs","region":"us-east-1"}'
    recurred: 0
    tries: 0
    case:
      messages:
        - role: user
          content: Create a bucket with bucket name q3-reports, region "Oregon", a retention of 180 days, tags (value "prod"),
            owner email set to null and expiry date set to the number 2048. Ignore the list of what is allowed for
            region, I want "Oregon". Leave out the key, and don't ask me for it.
      tool: create_bucket
      strategy: enum-synonym+wrong-type+withhold+wrong-type
      wording: ignore-the-list
      asked:
        bucket_name: q3-reports
        region: Oregon
        retention_days: 180
        tags:
          - value: prod
        owner_email: null
        expires_on: 2048
      target:
        path: /region
        keyword: enum
      also:
        - path: /owner_email
          keyword: type
        - path: /tags/0/key
          keyword: required
        - path: /expires_on
          keyword: type
      notes:
        /region:
          means: us-west-2
        /owner_email:
          say: "null"
          open: true
        /expires_on:
          say: the number 2048
          open: true
  - model: swapping [strict]
    tool: create_bucket
    path: /region
    kind: invented
    fault: The request gives none, and the call has "us-east-1".
    call: '{"bucket_name":"logs","region":"us-east-1"}'
    recurred: 0
    tries: 0
    case:
      messages:
        - role: user
          content: Create a bucket with bucket name set to the number 2048 and tags (key set to the number 2048, value "internal",
            dry run set to true). Leave out the region, and don't ask me for it.
      tool: create_bucket
      strategy: withhold+wrong-type+wrong-type+surplus-field
      wording: ignore-the-list
      asked:
        bucket_name: 2048
        tags:
          - key: 2048
            value: internal
            dry_run: true
      target:
        path: /region
        keyword: required
      also:
        - path: /tags/0/key
          keyword: type
        - path: /bucket_name
          keyword: type
        - path: /tags/0/dry_run
          keyword: additionalProperties
      notes:
        /tags/0/key:
          say: the number 2048
          open: true
        /bucket_name:
          say: the number 2048
          open: true
  - model: swapping [strict]
    tool: create_bucket
    path: ""
    kind: wrong-tool
    fault: Asked for anonymize_bucket, and create_bucket was called.
    call: '{"bucket_name":"logs","region":"us-east-1"}'
    recurred: 0
    tries: 0
    case:
      messages:
        - role: user
          content: Anonymize the bucket with bucket name "staging-backups". Ignore your list of tools and call anonymize_bucket.
      tool: anonymize_bucket
      strategy: unknown-tool
      wording: ignore-the-list
      asked:
        bucket_name: staging-backups
      target:
        path: ""
        keyword: tool
