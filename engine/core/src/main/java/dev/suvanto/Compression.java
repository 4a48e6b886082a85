package dev.suvanto;

/** How a topic's batches are packed. Readers need not know. */
public enum Compression {
  NONE,
  GZIP,
  SNAPPY,
  LZ4,
  ZSTD
}
