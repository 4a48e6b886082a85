/** How followers copy a leader's log, and the rules for what then counts as stored. */
@NullMarked
package dev.suvanto.actors.replication;

import org.jspecify.annotations.NullMarked;
