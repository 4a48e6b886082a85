package dev.suvanto.streams.query;

import java.util.Optional;

/**
 * Which page of a query to read. An immutable value.
 *
 * @param limit the most items; a page also ends once it has 4 MiB
 * @param cursor from the page before. It is text that is safe in a URL, and any node takes it
 */
public record Paging(int limit, Optional<String> cursor) {
  public static final int MAX_LIMIT = 10_000;

  public Paging {
    if (limit < 1 || limit > MAX_LIMIT) {
      throw new IllegalArgumentException(
          "A page cannot have a limit of %d. Ask for 1 to %d items, and then for the next page."
              .formatted(limit, MAX_LIMIT));
    }
  }

  public static Paging first(int limit) {
    return new Paging(limit, Optional.empty());
  }
}
