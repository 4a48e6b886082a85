/** A MicroRaft log of opaque entries, run on a stage and kept in two mirrored files. */
@NullMarked
package dev.suvanto.actors.catalog.raft;

import org.jspecify.annotations.NullMarked;
