package dev.suvanto.actors.catalog;

import dev.suvanto.actors.fault.Fault;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import org.pcollections.TreePMap;

/**
 * Small named texts that all nodes agree on, and whose meaning the catalog does not know. Some are
 * secret, so none is ever printed. A state keeps the very same object until one of them changes.
 */
public final class Documents {
  static final Documents NONE = new Documents(TreePMap.empty(), 0);
  private static final int MAX_CHARACTERS = 64 << 10;
  private static final int MAX_CHARACTERS_IN_ALL = 8 << 20;

  /** Writes the texts that are present and removes the others, all or none. */
  record Put(Map<String, Optional<String>> texts) implements Change {
    @Override
    public CatalogState applyTo(CatalogState state) {
      var before = state.documents();
      var after = before;
      for (var text : texts.entrySet()) {
        after = after.with(text.getKey(), text.getValue());
      }
      if (after.characters > MAX_CHARACTERS_IN_ALL) {
        throw new Fault(
            Fault.Kind.TOO_LARGE,
            "The catalog's users, access rules and other entries may take %d characters in all, so nothing was stored. Remove some first."
                .formatted(MAX_CHARACTERS_IN_ALL));
      }
      return after == before ? state : state.withDocuments(after);
    }

    /** A right can be taken away on a full disk. */
    @Override
    public boolean needsNoSpace() {
      return texts.size() == 1 && texts.values().stream().allMatch(Optional::isEmpty);
    }

    @Override
    public String toString() {
      return "Put of " + texts.size();
    }
  }

  private final TreePMap<String, String> texts;
  private final long characters;

  private Documents(TreePMap<String, String> texts, long characters) {
    this.texts = texts;
    this.characters = characters;
  }

  public Optional<String> get(String name) {
    return Optional.ofNullable(texts.get(name));
  }

  /** Those whose names start like this, in order. */
  public SortedMap<String, String> under(String prefix) {
    return texts.subMap(prefix, prefix + Character.MAX_VALUE);
  }

  Map<String, String> all() {
    return texts;
  }

  Documents with(String name, Optional<String> text) {
    var known = get(name);
    if (known.equals(text)) {
      return this;
    }
    if (length(name, text) > MAX_CHARACTERS) {
      throw new Fault(
          Fault.Kind.TOO_LARGE,
          "An entry of the catalog may take %d characters, so nothing was stored."
              .formatted(MAX_CHARACTERS));
    }
    return new Documents(
        text.isPresent() ? texts.plus(name, text.get()) : texts.minus(name),
        characters + length(name, text) - length(name, known));
  }

  private static int length(String name, Optional<String> text) {
    return text.map(present -> name.length() + present.length()).orElse(0);
  }
}
