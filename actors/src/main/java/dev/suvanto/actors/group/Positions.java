package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.PartitionId;
import java.util.Map;
import java.util.Set;

/**
 * How far a group has got.
 *
 * @param undecided where a transaction has staged a position that may yet replace the committed one
 */
public record Positions(Map<PartitionId, Bookmark> committed, Set<PartitionId> undecided) {}
