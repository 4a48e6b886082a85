/** Event sourcing for coordinators, whose journal is a partition of an internal topic. */
@NullMarked
package dev.suvanto.actors.journal;

import org.jspecify.annotations.NullMarked;
