CREATE TABLE suvanto_offsets (
  table_name text NOT NULL, topic_id uuid NOT NULL, partition_index integer NOT NULL,
  topic text NOT NULL, writer uuid NOT NULL,
  next_offset bigint, leader_epoch integer, tombstone_horizon bigint,
  PRIMARY KEY (table_name, topic_id, partition_index));
INSERT INTO suvanto_offsets VALUES ('t', 'TOPIC-ID', 0, 'events', gen_random_uuid(), 3, 0, 0);
