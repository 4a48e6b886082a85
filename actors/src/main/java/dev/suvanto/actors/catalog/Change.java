package dev.suvanto.actors.catalog;

import dev.suvanto.actors.fault.Fault;
import java.util.Map;
import java.util.Set;

/** One step of the catalog's history. Plain data, whose effect depends on the state alone. */
sealed interface Change
    permits Change.TakeProducerIds,
        Change.CreateTopic,
        Change.AlterTopic,
        Change.AddPartitions,
        Change.DeleteTopic,
        Change.RegisterShape,
        Documents.Put,
        NodeChange,
        ReplicaChange {
  /**
   * The state after this change, which is the very same object if there is nothing to do.
   *
   * @throws Fault if the state forbids it
   */
  CatalogState applyTo(CatalogState state);

  /**
   * Whether a node needs it to stay in service, so that it may use the space reserved for a full
   * disk.
   */
  default boolean needsNoSpace() {
    return false;
  }

  /** Takes the block of producer ids that ends at the new state's next one. */
  record TakeProducerIds(int count) implements Change {
    @Override
    public CatalogState applyTo(CatalogState state) {
      return state.withNextProducerId(state.nextProducerId() + count);
    }

    @Override
    public boolean needsNoSpace() {
      return true;
    }
  }

  /** What creating a topic does if the name is taken. */
  enum IfPresent {
    REFUSE(0),
    COMPARE(1),
    KEEP(2);

    /** As it is stored. */
    final int code;

    IfPresent(int code) {
      this.code = code;
    }

    static IfPresent ofCode(int code) {
      for (var choice : values()) {
        if (choice.code == code) {
          return choice;
        }
      }
      throw new IllegalArgumentException("No way to create a topic has code " + code);
    }
  }

  record CreateTopic(
      String name, int partitions, TopicSettings settings, IfPresent ifPresent, long random)
      implements Change {
    @Override
    public CatalogState applyTo(CatalogState state) {
      return TopicRules.create(state, this);
    }
  }

  /** The values in {@code set} are normalised. */
  record AlterTopic(String name, Map<String, String> set, Set<String> reset) implements Change {
    @Override
    public CatalogState applyTo(CatalogState state) {
      return TopicRules.alter(state, this);
    }
  }

  record AddPartitions(String name, int total, boolean force) implements Change {
    @Override
    public CatalogState applyTo(CatalogState state) {
      return TopicRules.addPartitions(state, this);
    }
  }

  record DeleteTopic(String name) implements Change {
    @Override
    public CatalogState applyTo(CatalogState state) {
      return state.withoutTopic(TopicRules.usersTopic(state, name));
    }

    @Override
    public boolean needsNoSpace() {
      return true;
    }
  }

  record RegisterShape(long hash, String description) implements Change {
    static final int MAX_CHARACTERS = 64 << 10;
    static final int MAX_CHARACTERS_IN_ALL = 16 << 20;

    @Override
    public CatalogState applyTo(CatalogState state) {
      var known = state.shape(hash).orElse(null);
      if (description.equals(known)) {
        return state;
      }
      if (known != null) {
        throw new Fault(
            Fault.Kind.CONFLICT,
            "The class shape %016x is already stored with another description, so values of the two could not be told apart. Rename a field of the newer class."
                .formatted(hash));
      }
      if (description.isEmpty() || description.length() > MAX_CHARACTERS) {
        throw new Fault(
            Fault.Kind.INVALID,
            "The class shape %016x takes %s characters to describe, and must take from 1 to %s. Store a class with fewer fields."
                .formatted(hash, description.length(), MAX_CHARACTERS));
      }
      if (state.shapeCharacters() + description.length() > MAX_CHARACTERS_IN_ALL) {
        throw new Fault(
            Fault.Kind.INVALID,
            "The class shape %016x cannot be stored: all shapes together may take %s characters. Use a class that is already stored, or another codec."
                .formatted(hash, MAX_CHARACTERS_IN_ALL));
      }
      return state.withShape(hash, description);
    }
  }
}
