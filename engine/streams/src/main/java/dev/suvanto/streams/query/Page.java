package dev.suvanto.streams.query;

import java.util.List;
import java.util.Optional;

/**
 * Some of a query's results. Pages are read at different moments, but nothing comes twice, and what
 * is there throughout comes once.
 *
 * @param next what to ask the same query for next, unless this is the end. That page may be empty
 */
public record Page<T>(List<T> items, Optional<Paging> next) {
  public Page {
    items = List.copyOf(items);
  }
}
