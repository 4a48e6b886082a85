/** Reaching a database, and telling its failures apart. */
@NullMarked
package dev.suvanto.sql.connection;

import org.jspecify.annotations.NullMarked;
