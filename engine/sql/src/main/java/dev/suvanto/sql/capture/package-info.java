/** Copies a PostgreSQL table into a topic, and then its changes, by logical replication. */
@NullMarked
package dev.suvanto.sql.capture;

import org.jspecify.annotations.NullMarked;
