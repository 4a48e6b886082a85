/** Tables: the latest value of each key of a topic, kept in memory by following its log. */
@NullMarked
package dev.suvanto.engine.table;

import org.jspecify.annotations.NullMarked;
