/** Connectors between topics and the tables of PostgreSQL. */
@NullMarked
package dev.suvanto.sql;

import org.jspecify.annotations.NullMarked;
