package dev.suvanto.streams.state.rows;

/** One partition of a pipeline's store. */
public record StorePart(String pipeline, String store, int partition) {
  private static final String SUFFIX = ".changelog";

  /** The topic that holds all of a store's partitions. Its name keeps clients from changing it. */
  public static String changelogOf(String pipeline, String store) {
    return "pipeline." + pipeline + "." + store + SUFFIX;
  }

  public String changelog() {
    return changelogOf(pipeline, store);
  }

  /** What the names of its local files start with. */
  public String filePrefix() {
    return filePrefixOf(pipeline, store) + partition + "@";
  }

  public static String filePrefixOf(String pipeline, String store) {
    return filePrefixOf(pipeline) + store + "@";
  }

  public static String filePrefixOf(String pipeline) {
    return pipeline + "@";
  }

  @Override
  public String toString() {
    return "Partition %d of store '%s' in pipeline '%s'".formatted(partition, store, pipeline);
  }
}
