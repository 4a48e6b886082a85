package dev.suvanto.codec.binary;

import dev.suvanto.codec.FormerName;
import java.lang.reflect.AnnotatedElement;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Finds what a stored name means today. */
final class Names {
  private Names() {}

  /** The candidate that has the name, or else one that says it used to. */
  static <T> Optional<T> find(
      String stored,
      Collection<T> candidates,
      Function<T, String> name,
      Function<T, AnnotatedElement> declaration) {
    return candidates.stream()
        .filter(each -> name.apply(each).equals(stored))
        .findFirst()
        .or(
            () ->
                candidates.stream()
                    .filter(each -> former(declaration.apply(each)).contains(stored))
                    .findFirst());
  }

  static List<String> former(AnnotatedElement declaration) {
    FormerName names = declaration.getAnnotation(FormerName.class);
    return names == null ? List.of() : List.of(names.value());
  }
}
