package dev.suvanto.engine.access;

import dev.suvanto.access.Caller;
import dev.suvanto.access.Operation;
import dev.suvanto.access.Resource;
import dev.suvanto.access.Rule;
import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.catalog.Documents;
import java.net.InetAddress;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes callers, which go by the users and rules as this node knows them. Thread-safe. */
final class Callers {
  private record Compiled(Documents source, Policy policy) {}

  private final Catalog catalog;
  private final boolean authenticates;
  private final Set<String> superusers;
  private volatile @Nullable Compiled compiled;

  Callers(Catalog catalog, boolean authenticates, List<String> superusers) {
    this.catalog = catalog;
    this.authenticates = authenticates;
    this.superusers =
        superusers.stream().map(RuleFormat::principal).collect(Collectors.toUnmodifiableSet());
  }

  /** One that stays signed in for as long as its user's document has this text. */
  Caller signedIn(String name, String user, InetAddress from) {
    return new Known(name, from, Optional.of(user));
  }

  /** One that needed no password. */
  Caller recognized(String principal, InetAddress from) {
    return new Known(principal, from, Optional.empty());
  }

  static List<Rule> rulesIn(Documents documents) {
    return documents.under(RuleFormat.FOLDER).keySet().stream().map(RuleFormat::read).toList();
  }

  private Documents documents() {
    return catalog.state().documents();
  }

  private Policy policy() {
    var documents = documents();
    var known = compiled;
    if (known == null || known.source() != documents) {
      known = new Compiled(documents, new Policy(rulesIn(documents), !authenticates));
      compiled = known;
    }
    return known.policy();
  }

  private final class Known implements Caller {
    private final String principal;
    private final String host;
    private final Optional<String> signedInAs;
    private volatile @Nullable Documents confirmedBy;

    Known(String principal, InetAddress from, Optional<String> signedInAs) {
      this.principal = principal;
      this.signedInAs = signedInAs;
      host = RuleFormat.spell(from);
    }

    @Override
    public String principal() {
      return principal;
    }

    @Override
    public boolean isSignedIn() {
      var documents = documents();
      if (signedInAs.isEmpty() || documents == confirmedBy) {
        return true;
      }
      boolean unchanged = signedInAs.equals(documents.get(EngineAccess.USERS + principal));
      confirmedBy = unchanged ? documents : null;
      return unchanged;
    }

    @Override
    public boolean may(Operation operation, Resource resource) {
      return isSignedIn()
          && !isReserved(operation, resource)
          && (superusers.contains(principal)
              || policy().allows(principal, host, operation, resource));
    }

    @Override
    public boolean mayHereOrOnCluster(Operation operation, Resource resource) {
      return may(operation, resource)
          || (!isReserved(operation, resource)
              && !policy().bans(principal, host, operation, resource)
              && may(operation, Resource.CLUSTER));
    }

    @Override
    public String denial(Operation operation, Resource resource) {
      boolean visible = may(Operation.DESCRIBE, resource);
      return visible && isReserved(operation, resource)
          ? "No client may %s on %s: the name is kept for the engine's pipelines, connectors and transactions, so nothing was done. Use another name."
              .formatted(operation, resource)
          : "'%s' has no right to %s on %s, so nothing was done. 'suvanto acl' lists and changes the rules."
              .formatted(principal, operation, resource);
    }

    private boolean isReserved(Operation operation, Resource resource) {
      return Reserved.forbids(operation, resource, catalog.state());
    }

    @Override
    public boolean mayAny(Operation operation, Resource.Kind kind) {
      return isSignedIn()
          && (superusers.contains(principal)
              || policy().allowsAny(principal, host, operation, kind));
    }
  }
}
