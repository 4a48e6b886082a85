package dev.suvanto.actors.catalog;

import java.util.UUID;

/**
 * A registered node.
 *
 * @param identity made at random with the node's data directory, so a wiped disk is a new node
 */
record NodeInfo(int id, UUID identity, long incarnation) {}
