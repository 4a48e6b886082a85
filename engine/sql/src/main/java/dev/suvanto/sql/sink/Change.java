package dev.suvanto.sql.sink;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record, parsed.
 *
 * @param key its parts under the names of the key columns; none if it has no key or is appended
 * @param fields null for a tombstone
 */
record Change(List<Field> key, @Nullable List<Field> fields) {}
