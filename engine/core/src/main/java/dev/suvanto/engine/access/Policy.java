package dev.suvanto.engine.access;

import dev.suvanto.access.Operation;
import dev.suvanto.access.Resource;
import dev.suvanto.access.Rule;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A set of rules, arranged so that a verdict costs a few lookups however many there are. */
final class Policy {
  private record Subject(String principal, Resource.Kind kind) {}

  /** One subject's rules, by the name or the prefix that they give. */
  private record Shelf(Map<String, List<Rule>> byName, Set<Integer> prefixLengths) {}

  private final Map<Subject, Shelf> shelves = new HashMap<>();
  private final boolean allowsByDefault;

  Policy(Collection<Rule> rules, boolean allowsByDefault) {
    this.allowsByDefault = allowsByDefault;
    for (var rule : rules) {
      var shelf =
          shelves.computeIfAbsent(
              new Subject(rule.principal(), rule.resource().kind()),
              subject -> new Shelf(new HashMap<>(), new HashSet<>()));
      String name = rule.resource().name();
      shelf.byName().computeIfAbsent(name, key -> new ArrayList<>()).add(rule);
      if (rule.prefix()) {
        shelf.prefixLengths().add(name.length());
      }
    }
  }

  boolean allows(String principal, String host, Operation operation, Resource resource) {
    return allows(principal, host, operation, resource, allowsByDefault);
  }

  /** Whether a rule says no, as opposed to none saying yes. */
  boolean bans(String principal, String host, Operation operation, Resource resource) {
    return !allows(principal, host, operation, resource, true);
  }

  private boolean allows(
      String principal, String host, Operation operation, Resource resource, boolean withNoRule) {
    if (shelves.isEmpty()) {
      return withNoRule;
    }
    boolean allowed = withNoRule;
    for (var shelf : shelvesOf(principal, resource.kind())) {
      for (var rule : matching(shelf, resource.name())) {
        if (applies(rule, host, operation)) {
          if (rule.effect() == Rule.Effect.DENY) {
            return false;
          }
          allowed = true;
        }
      }
    }
    return allowed;
  }

  /** Tries what each allowing rule names, and under a prefix a name that no rule can deny alone. */
  boolean allowsAny(String principal, String host, Operation operation, Resource.Kind kind) {
    var named =
        shelvesOf(principal, kind).stream()
            .flatMap(shelf -> shelf.byName().values().stream().flatMap(List::stream))
            .filter(rule -> rule.effect() == Rule.Effect.ALLOW)
            .map(rule -> rule.resource().name() + (rule.prefix() ? "\0" : ""));
    return Stream.concat(Stream.of("\0"), named)
        .anyMatch(name -> allows(principal, host, operation, new Resource(kind, name)));
  }

  private List<Shelf> shelvesOf(String principal, Resource.Kind kind) {
    var found = new ArrayList<Shelf>(2);
    for (var named : List.of(principal, Rule.ANY)) {
      var shelf = shelves.get(new Subject(named, kind));
      if (shelf != null) {
        found.add(shelf);
      }
    }
    return found;
  }

  private static List<Rule> matching(Shelf shelf, String name) {
    var rules = new ArrayList<>(shelf.byName().getOrDefault(name, List.of()));
    rules.addAll(shelf.byName().getOrDefault(Rule.ANY, List.of()));
    for (int length : shelf.prefixLengths()) {
      if (length < name.length()) {
        for (var rule : shelf.byName().getOrDefault(name.substring(0, length), List.of())) {
          if (rule.prefix()) {
            rules.add(rule);
          }
        }
      }
    }
    return rules;
  }

  /** A right brings lesser ones with it. A ban does not. */
  private static boolean applies(Rule rule, String host, Operation operation) {
    if (!rule.host().equals(Rule.ANY) && !rule.host().equals(host)) {
      return false;
    }
    if (rule.operation() == operation || rule.operation() == Operation.ALL) {
      return true;
    }
    return rule.effect() == Rule.Effect.ALLOW
        && switch (rule.operation()) {
          case READ, WRITE, DELETE, ALTER -> operation == Operation.DESCRIBE;
          case ALTER_CONFIGS -> operation == Operation.DESCRIBE_CONFIGS;
          default -> false;
        };
  }
}
