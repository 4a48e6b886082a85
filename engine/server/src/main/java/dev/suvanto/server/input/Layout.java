package dev.suvanto.server.input;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the user has said about an input. A null format, separator or header line is worked out from
 * the content.
 */
public record Layout(
    @Nullable Format format,
    @Nullable String keyField,
    @Nullable String timeField,
    @Nullable Character separator,
    @Nullable Integer headerLine) {

  /** The fields that every record must have. */
  List<String> fields() {
    return Stream.of(keyField, timeField).filter(Objects::nonNull).toList();
  }
}
