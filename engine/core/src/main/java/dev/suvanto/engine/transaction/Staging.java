package dev.suvanto.engine.transaction;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.group.Claim;
import dev.suvanto.actors.partition.LogPosition;
import java.util.Map;

/** Positions of one group, and the right by which a transaction moves them. */
public record Staging(Claim claim, Map<PartitionId, LogPosition> positions) {}
