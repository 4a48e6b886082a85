package dev.suvanto.actors.transaction;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.partition.LogPosition;
import java.util.Map;

/**
 * What a native transaction did. Its producer stays enlisted from one transaction to the next, so
 * only the producer knows where each one went.
 *
 * @param participants all that it tried to write to
 * @param written for each partition, the position after its last acknowledged record
 */
public record Work(Participants participants, Map<PartitionId, LogPosition> written) {}
