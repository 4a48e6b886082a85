package dev.suvanto;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A named value beside a record. Names may repeat. The array is shared, not copied. */
@SuppressWarnings("ArrayRecordComponent") // Compared by content, below.
public record Header(String name, byte @Nullable [] value) {
  public Header(String name, byte @Nullable [] value) {
    this.name = Objects.requireNonNull(name, "A header needs a name");
    this.value = value;
  }

  public static Header of(String name, String text) {
    return new Header(name, text.getBytes(UTF_8));
  }

  /** The value read as UTF-8. */
  public @Nullable String text() {
    return value == null ? null : new String(value, UTF_8);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Header that
        && name.equals(that.name)
        && Arrays.equals(value, that.value);
  }

  @Override
  public int hashCode() {
    return 31 * name.hashCode() + Arrays.hashCode(value);
  }

  @Override
  public String toString() {
    return name + "=" + text();
  }
}
