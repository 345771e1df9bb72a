/** "MTLZ": tells a store from any other SQLite file. */
export const APPLICATION_ID = 0x4d544c5a;

/** Step n takes a store from format n to n + 1. A released step never changes: add another. */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE texts (id INTEGER PRIMARY KEY, hash BLOB NOT NULL UNIQUE, text TEXT NOT NULL);

  -- scope is the id of the --fresh run that made the call, or ''. The JSON names its texts by id.
  CREATE TABLE calls (id INTEGER PRIMARY KEY, key BLOB NOT NULL, scope TEXT NOT NULL, request TEXT NOT NULL, reply TEXT NOT NULL);
  CREATE INDEX calls_by_key ON calls (key);

  CREATE TABLE runs (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, kind TEXT NOT NULL, key TEXT NOT NULL, scope TEXT NOT NULL,
    created TEXT NOT NULL, used INTEGER NOT NULL, tasks INTEGER NOT NULL, record TEXT NOT NULL
  );

  -- A result has an output or a failure.
  CREATE TABLE results (
    run INTEGER NOT NULL REFERENCES runs, task INTEGER NOT NULL, failure TEXT, input INTEGER NOT NULL REFERENCES texts,
    label TEXT NOT NULL, usage TEXT NOT NULL, output TEXT, UNIQUE (run, task)
  );
  CREATE INDEX failures ON results (run) WHERE failure IS NOT NULL;
  `,
  `
  -- key is the hash of how the scene began. revision counts its saves, so that two processes cannot mix theirs.
  CREATE TABLE scenes (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, key TEXT NOT NULL, created TEXT NOT NULL, used INTEGER NOT NULL,
    names TEXT NOT NULL, setup INTEGER NOT NULL REFERENCES texts, state TEXT NOT NULL, revision INTEGER NOT NULL
  );
  CREATE TABLE scene_events (
    scene INTEGER NOT NULL REFERENCES scenes, position INTEGER NOT NULL, event TEXT NOT NULL, PRIMARY KEY (scene, position)
  ) WITHOUT ROWID;
  `,
];
