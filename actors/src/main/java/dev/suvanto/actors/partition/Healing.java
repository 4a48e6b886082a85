package dev.suvanto.actors.partition;

import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The way from a damaged log to an empty one that follows. The bytes stay until the catalog no
 * longer counts on them and another replica leads. They stay for good if there is no other copy.
 */
final class Healing {
  private static final Logger LOG = LoggerFactory.getLogger(Healing.class);

  private final PartitionId id;
  private final Fault damage;
  private final Catalog catalog;
  private final LogHandle files;
  private final boolean opens;
  private boolean logged;
  private volatile boolean reported;
  private volatile boolean wiped;

  /** {@code opens} says whether the log can be opened in spite of the damage. */
  Healing(PartitionId id, Fault damage, Catalog catalog, LogHandle files, boolean opens) {
    this.id = id;
    this.damage = damage;
    this.catalog = catalog;
    this.files = files;
    this.opens = opens;
  }

  /** Whether to open the log: an empty one, or the only copy, to serve what is whole of it. */
  boolean isOver(Assignment assignment) {
    return wiped || (opens && assignment.isOnlyCopy());
  }

  /** Empty while there is nothing to do but wait for the catalog to change. */
  Optional<CompletionStage<?>> nextStep(Assignment assignment) {
    if (assignment.isOnlyCopy()) {
      if (!logged) {
        LOG.error(damage.getMessage());
      }
      logged = true;
      return Optional.empty();
    }
    // Also when it is in neither set: the report stops an addition that is under way.
    if (!reported || assignment.isReliedOn()) {
      return Optional.of(catalog.reportLost(id).thenRun(() -> reported = true));
    }
    if (!assignment.follows()) {
      return Optional.empty();
    }
    LOG.warn(
        "This node's replica of {} is damaged, and is copied afresh from node {}. The cause: {}",
        id,
        assignment.info().leader(),
        StorageFaults.finding(damage));
    return Optional.of(files.delete().thenRun(() -> wiped = true));
  }
}
