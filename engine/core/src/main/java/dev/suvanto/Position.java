package dev.suvanto;

/** Where a record lies. Offsets rise within a partition, with gaps after compaction. */
public record Position(String topic, int partition, long offset) {
  @Override
  public String toString() {
    return topic + "-" + partition + "@" + offset;
  }
}
