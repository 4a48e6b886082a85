package dev.suvanto.access;

import java.net.InetAddress;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import javax.net.ssl.SSLSession;

/**
 * The users and rules that the Kafka listener and the HTTP API go by. They are kept in the catalog,
 * so they are durable and hold on every node, for open connections too. The application that holds
 * the engine is not subject to them. Thread-safe, and no call blocks.
 */
public interface Access {
  /** Adds a user or changes its password, of which only salted hashes are kept. */
  CompletionStage<Void> putUser(String name, String password);

  /** Refused as {@code NOT_FOUND} if there is none. The rules that name it stay. */
  CompletionStage<Void> deleteUser(String name);

  /** Sorted. */
  CompletionStage<List<String>> listUsers();

  /** Adds all or none. One that is there already is no error. */
  CompletionStage<Void> addRules(Collection<Rule> rules);

  /** Gives those of the rules that were there. */
  CompletionStage<List<Rule>> removeRules(Collection<Rule> rules);

  CompletionStage<List<Rule>> listRules();

  /**
   * Refused as {@code UNAUTHENTICATED}, in the same words for a wrong name and a wrong password.
   */
  CompletionStage<Caller> signIn(String name, String password, InetAddress from);

  /**
   * Who a caller is without a password: the subject of the certificate that it showed or, while
   * authentication is off, anonymous. Empty if it has to sign in.
   */
  Optional<Caller> recognize(Optional<SSLSession> session, InetAddress from);
}
