package dev.suvanto.engine.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedStage;

import dev.suvanto.RefusedException;
import dev.suvanto.access.Access;
import dev.suvanto.access.Caller;
import dev.suvanto.access.Rule;
import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.catalog.Documents;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.fault.Spelling;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.engine.EngineContext;
import java.net.InetAddress;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/**
 * Access control on the catalog's documents: {@code user/NAME}, {@code decoy-key}, and those of
 * {@link RuleFormat}.
 */
public final class EngineAccess implements Access {
  static final String USERS = "user/";

  /** Shared and lasting, or an unknown name would show by a salt that differs between nodes. */
  private static final String DECOY_KEY = "decoy-key";

  private static final Pattern USER_NAME =
      Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}._@+-]{0,254}");
  private static final int MAX_RULES_AT_ONCE = 10_000;

  /**
   * One user's side of a SCRAM exchange. A name that is not known gets one that nobody can pass.
   */
  public record Challenge(Credential credential, Function<InetAddress, Caller> onceProven) {}

  private final EngineContext engine;
  private final Catalog catalog;
  private final boolean authenticates;
  private final Callers callers;
  private final Passwords passwords;

  public EngineAccess(EngineContext engine) {
    this.engine = engine;
    catalog = engine.node().catalog();
    var settings = engine.config().getConfig("suvanto.access");
    authenticates = settings.getBoolean("authentication");
    callers = new Callers(catalog, authenticates, settings.getStringList("superusers"));
    passwords = new Passwords(engine.stage().executor(Lane.HANDLER));
  }

  @Override
  public CompletionStage<Void> putUser(String name, String password) {
    return whenCurrent(
        documents -> {
          checkUser(name, password);
          return passwords
              .inTurn(() -> Credential.userFor(password))
              .thenCompose(
                  user ->
                      catalog.putDocuments(
                          Map.of(
                              USERS + name,
                              Optional.of(user),
                              DECOY_KEY,
                              Optional.of(decoyKey()))));
        });
  }

  private static void checkUser(String name, String password) {
    if (!USER_NAME.matcher(name).matches() || name.equals(Caller.ANONYMOUS)) {
      throw new Fault(
          Fault.Kind.INVALID,
          "%s cannot be a user's name. Use up to 255 letters, digits and . _ @ + -, but not %s."
              .formatted(Spelling.quote(name), Caller.ANONYMOUS));
    }
    if (password.isEmpty()
        || password.length() > Passwords.MAX_CHARACTERS
        || password.chars().anyMatch(Character::isISOControl)) {
      throw new Fault(
          Fault.Kind.INVALID,
          "A password has from 1 to %d characters, and no control character. User '%s' is unchanged."
              .formatted(Passwords.MAX_CHARACTERS, name));
    }
  }

  @Override
  public CompletionStage<Void> deleteUser(String name) {
    return whenCurrent(
        documents -> {
          if (documents.get(USERS + name).isEmpty()) {
            throw new Fault(Fault.Kind.NOT_FOUND, "There is no user " + Spelling.quote(name) + ".");
          }
          passwords.forget(name);
          return catalog.putDocuments(Map.of(USERS + name, Optional.empty()));
        });
  }

  @Override
  public CompletionStage<List<String>> listUsers() {
    return whenCurrent(
        documents ->
            completedStage(
                documents.under(USERS).keySet().stream()
                    .map(key -> key.substring(USERS.length()))
                    .toList()));
  }

  @Override
  public CompletionStage<Void> addRules(Collection<Rule> rules) {
    var given = List.copyOf(rules);
    return whenCurrent(documents -> put(spell(given), Optional.of("")));
  }

  @Override
  public CompletionStage<List<Rule>> removeRules(Collection<Rule> rules) {
    var given = List.copyOf(rules);
    return whenCurrent(
        documents -> {
          var present =
              spell(given).stream().filter(name -> documents.get(name).isPresent()).toList();
          return put(present, Optional.empty())
              .thenApply(done -> present.stream().map(RuleFormat::read).toList());
        });
  }

  /** A rule as it would be kept. Throws the {@link Fault} with which adding it would fail. */
  public static Rule spelled(Rule rule) {
    return RuleFormat.read(RuleFormat.write(rule));
  }

  private static List<String> spell(List<Rule> rules) {
    if (rules.size() > MAX_RULES_AT_ONCE) {
      throw new Fault(
          Fault.Kind.TOO_LARGE,
          "One call may change " + MAX_RULES_AT_ONCE + " rules. Nothing was changed.");
    }
    return rules.stream().map(RuleFormat::write).distinct().toList();
  }

  private CompletionStage<Void> put(List<String> names, Optional<String> text) {
    return catalog.putDocuments(
        names.stream().collect(Collectors.toMap(name -> name, name -> text)));
  }

  @Override
  public CompletionStage<List<Rule>> listRules() {
    return whenCurrent(documents -> completedStage(Callers.rulesIn(documents)));
  }

  private <T extends @Nullable Object> CompletionStage<T> whenCurrent(
      Function<Documents, CompletionStage<T>> step) {
    return engine.toUser(engine.node().upToDate().thenCompose(current -> step.apply(documents())));
  }

  @Override
  public CompletionStage<Caller> signIn(String name, String password, InetAddress from) {
    String user = userOrDecoy(name);
    var checked = passwords.check(name, user, password).toCompletableFuture();
    // A password that is remembered needs no handler thread, all of which may be held.
    boolean known = checked.isDone() && !checked.isCompletedExceptionally();
    return (known ? checked : engine.toUser(checked))
        .thenApply(
            right -> {
              if (!right) {
                throw new RefusedException(
                    RefusedException.Reason.UNAUTHENTICATED,
                    "The user's name or the password is wrong.");
              }
              return callers.signedIn(name, user, from);
            });
  }

  public Challenge challenge(String name, Credential.Hash hash) {
    String user = userOrDecoy(name);
    return new Challenge(Credential.of(user, hash), from -> callers.signedIn(name, user, from));
  }

  private String userOrDecoy(String name) {
    return documents()
        .get(USERS + name)
        .orElseGet(() -> Credential.decoyFor(name, decoyKey().getBytes(UTF_8)));
  }

  private String decoyKey() {
    return documents().get(DECOY_KEY).orElseGet(passwords::firstDecoyKey);
  }

  @Override
  public Optional<Caller> recognize(Optional<SSLSession> session, InetAddress from) {
    return session
        .flatMap(EngineAccess::subjectOf)
        .or(() -> authenticates ? Optional.empty() : Optional.of(Caller.ANONYMOUS))
        .map(principal -> callers.recognized(principal, from));
  }

  private static Optional<String> subjectOf(SSLSession session) {
    try {
      return Optional.of(session.getPeerPrincipal().getName())
          .filter(subject -> !subject.isEmpty());
    } catch (SSLPeerUnverifiedException showedNone) {
      return Optional.empty();
    }
  }

  private Documents documents() {
    return catalog.state().documents();
  }
}
