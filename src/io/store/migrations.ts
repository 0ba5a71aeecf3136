/** Each takes the format up one version. One that was released is never edited. docs/output.md has the columns. */
export const migrations = [
  `CREATE TABLE runs (
     number INTEGER PRIMARY KEY,
     id TEXT NOT NULL UNIQUE,
     kind TEXT NOT NULL,
     name TEXT NOT NULL,
     started_at TEXT NOT NULL,
     shard TEXT,
     suite TEXT NOT NULL,
     requests TEXT NOT NULL,
     coverage TEXT NOT NULL,
     baseline TEXT,
     state TEXT NOT NULL,
     digest TEXT
   );
   CREATE TABLE cases (
     run INTEGER NOT NULL REFERENCES runs,
     position INTEGER NOT NULL,
     body TEXT NOT NULL,
     UNIQUE (run, position)
   );
   CREATE TABLE trials (
     run INTEGER NOT NULL REFERENCES runs,
     slot INTEGER NOT NULL,
     position INTEGER NOT NULL,
     entry INTEGER NOT NULL,
     requested TEXT NOT NULL,
     served TEXT,
     provider TEXT,
     model TEXT NOT NULL,
     outcome TEXT NOT NULL,
     correction TEXT,
     input_tokens INTEGER NOT NULL,
     output_tokens INTEGER NOT NULL,
     cached_tokens INTEGER NOT NULL,
     cost REAL,
     ms INTEGER NOT NULL,
     calls TEXT NOT NULL,
     text TEXT NOT NULL,
     reply TEXT NOT NULL,
     follow_up TEXT,
     UNIQUE (run, slot)
   );`,
  // A trial becomes a list of turns. Version 1 counted no call of a reply that was not judged, so those are marked.
  `ALTER TABLE runs ADD COLUMN judge_version INTEGER NOT NULL DEFAULT 1;
   ALTER TABLE trials ADD COLUMN slips TEXT NOT NULL DEFAULT '[]';
   ALTER TABLE trials ADD COLUMN turns TEXT;
   UPDATE trials SET calls = (
     SELECT json_group_array(json_patch(value, iif(
       outcome IN ('valid', 'invalid', 'no-call'), '{"turn":0}', '{"turn":0,"unjudged":true}')))
     FROM json_each(calls)
   ) WHERE calls <> '[]';
   UPDATE trials SET turns = json_array(json_object('outcome', outcome, 'text', text, 'followUp', follow_up -> 'messages'))
   WHERE follow_up IS NOT NULL;
   UPDATE trials SET turns = json_insert(turns, '$[#]', json_set(
     follow_up -> 'turn',
     '$.isCorrection', json('true'),
     '$.reply', follow_up ->> 'reply',
     '$.calls', (SELECT json_group_array(json_set(value, '$.turn', 1)) FROM json_each(follow_up, '$.turn.calls'))
   )) WHERE follow_up -> 'turn' IS NOT NULL;
   ALTER TABLE trials DROP COLUMN follow_up;`,

  `CREATE TABLE audits (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    started_at TEXT NOT NULL,
    verdict TEXT NOT NULL,
    calls INTEGER NOT NULL,
    result TEXT NOT NULL
  );`,

  // A run keeps its summary, so no code need know how it was gated. What the first judge implied is written out.
  `ALTER TABLE runs ADD COLUMN judged_by TEXT;
   ALTER TABLE runs ADD COLUMN summary TEXT;
   UPDATE runs SET
     state = json_set(state, '$.firstRepliesOnly', json('true')),
     suite = json_insert(suite, '$.thresholds.slips', NULL, '$.thresholds.expectations', NULL)
   WHERE judge_version = 1;
   UPDATE runs SET baseline = json_set(baseline, '$.firstRepliesOnly', json('true'))
   WHERE baseline IS NOT NULL AND coalesce(baseline ->> 'judgeVersion', 1) = 1;
   ALTER TABLE runs DROP COLUMN judge_version;`,

  `ALTER TABLE runs ADD COLUMN world TEXT;
  UPDATE runs SET summary = json_insert(summary, '$.suspects', json('[]'), '$.policy', json('{"pairs":{},"clauses":[]}'),
    '$.levels', json('[]'), '$.hazards', json('[]'));
  UPDATE runs SET summary = json_set(summary, '$.models', (
    SELECT json_group_array(json_insert(value, '$.metrics.hazards', json('{"count":0,"of":0,"rate":null,"low":null,"high":null}')))
    FROM json_each(summary, '$.models')
  )) WHERE summary IS NOT NULL;
  ALTER TABLE trials ADD COLUMN suspects TEXT NOT NULL DEFAULT '[]';`,
];
