/**
 * Keeps the events and snapshots of the application's own entities, at their partitions' leaders.
 */
@NullMarked
package dev.suvanto.actors.entity;

import org.jspecify.annotations.NullMarked;
