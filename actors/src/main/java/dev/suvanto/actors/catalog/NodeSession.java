package dev.suvanto.actors.catalog;

/**
 * One run of one node.
 *
 * @param nodeId never changes
 * @param incarnation 1 when this start made the catalog, and higher at each later start
 */
public record NodeSession(int nodeId, long incarnation) {}
