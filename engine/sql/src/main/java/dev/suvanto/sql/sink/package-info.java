/** Writing a topic's records to a table, exactly once. */
@NullMarked
package dev.suvanto.sql.sink;

import org.jspecify.annotations.NullMarked;
