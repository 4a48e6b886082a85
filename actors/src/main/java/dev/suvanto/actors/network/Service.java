package dev.suvanto.actors.network;

/** Names a channel. The position is sent, so new ones go at the end. */
public enum Service {
  CATALOG,
  REPLICATION,
  PARTITIONS,
  GROUPS,
  TRANSACTIONS,
  INQUIRIES,
  ENTITIES,
  BACKUP
}
