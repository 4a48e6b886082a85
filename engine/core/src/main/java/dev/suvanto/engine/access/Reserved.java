package dev.suvanto.engine.access;

import dev.suvanto.access.Operation;
import dev.suvanto.access.Resource;
import dev.suvanto.actors.catalog.CatalogState;
import java.util.regex.Pattern;

/**
 * The topics, groups and transactional ids that hold the engine's own work. A client that changed
 * one would corrupt or fence that work, so whatever the rules say, it can only look.
 */
public final class Reserved {
  private static final String PIPELINE = "pipeline.";
  private static final String SQL = "sql.";
  private static final String PROGRESS = ".progress";

  /** How the id of a transactional producer ends that the application did not name. */
  private static final Pattern NUMBERED = Pattern.compile("#\\d{1,19}\\z");

  private Reserved() {}

  static boolean forbids(Operation operation, Resource resource, CatalogState state) {
    if (operation == Operation.DESCRIBE || operation == Operation.DESCRIBE_CONFIGS) {
      return false;
    }
    String name = resource.name();
    return switch (resource.kind()) {
      case TOPIC -> operation != Operation.READ && isTopic(name);
      case GROUP -> isConnector(name, state) || isMirror(name, state) || isPipeline(name, state);
      case TRANSACTIONAL_ID -> isTask(name, state) || isCheckpoint(name) || isNumbered(name);
      case CLUSTER -> false;
    };
  }

  /** Whether the topic holds a pipeline's state or a capture's position. */
  public static boolean isTopic(String name) {
    return isPipelineTopic(name) || isCheckpoint(name);
  }

  /** Whether or not the pipeline exists, lest it start on what a client has put there. */
  private static boolean isPipelineTopic(String name) {
    return name.startsWith(PIPELINE)
        && (name.endsWith(PROGRESS)
            || name.endsWith(".repartition")
            || name.endsWith(".changelog"));
  }

  /** The topic that holds a database capture's position, or the id that writes it. */
  private static boolean isCheckpoint(String name) {
    return name.startsWith("capture.") && name.endsWith(".checkpoint");
  }

  private static boolean isPipeline(String group, CatalogState state) {
    return group.startsWith(PIPELINE) && state.topic(group + PROGRESS).isPresent();
  }

  /** A member that joined a connector's group would keep partitions from it. */
  private static boolean isConnector(String group, CatalogState state) {
    return group.startsWith(SQL)
        && state.documents().get("sql.connector." + group.substring(SQL.length())).isPresent();
  }

  private static boolean isMirror(String group, CatalogState state) {
    return group.startsWith("mirror.") && state.topic("__" + group).isPresent();
  }

  private static boolean isTask(String id, CatalogState state) {
    int slash = id.indexOf('/');
    return slash > 0 && isPipeline(id.substring(0, slash), state);
  }

  private static boolean isNumbered(String id) {
    return id.indexOf('#') >= 0 && NUMBERED.matcher(id).find();
  }
}
