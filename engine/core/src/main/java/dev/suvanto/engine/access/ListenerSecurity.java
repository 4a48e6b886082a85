package dev.suvanto.engine.access;

import com.typesafe.config.Config;
import dev.suvanto.RefusedException;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;

/** What the settings under {@code suvanto.access} ask of every listener. Thread-safe. */
public final class ListenerSecurity {
  private static final String[] PROTOCOLS = {"TLSv1.3", "TLSv1.2"};

  private final boolean authenticates;
  private final boolean insecure;
  private final boolean requiresCertificate;
  private final Optional<Tls> tls;

  private ListenerSecurity(Config access) {
    authenticates = access.getBoolean("authentication");
    insecure = access.getBoolean("insecure");
    requiresCertificate = access.getBoolean("tls.require-client-certificate");
    tls = Tls.ofServer(access.getConfig("tls"), "suvanto.access.tls.");
    if (requiresCertificate && tls.filter(Tls::hasAuthorities).isEmpty()) {
      throw invalid(
          "suvanto.access.tls.require-client-certificate is on, but no authority is trusted. Set suvanto.access.tls.ca or trust-store.");
    }
  }

  /**
   * Reads the TLS files.
   *
   * @throws RefusedException naming the setting that cannot be used
   */
  public static ListenerSecurity of(Config config) {
    return new ListenerSecurity(config.getConfig("suvanto.access"));
  }

  /** For the other end: files named as under {@code suvanto.access.tls}, if any is. */
  public static Optional<SSLContext> clientContext(Config files, String prefixInErrors) {
    return Tls.ofClient(files, prefixInErrors).map(Tls::context);
  }

  public boolean authenticates() {
    return authenticates;
  }

  public boolean encrypts() {
    return tls.isPresent();
  }

  /** Whether a password may travel as it is, as it does in PLAIN and HTTP's Basic. */
  public boolean takesPlainPasswords() {
    return encrypts() || insecure;
  }

  /** For one new connection, provided that it {@link #encrypts}. */
  public SSLEngine newServerEngine() {
    var files = tls.orElseThrow();
    var engine = files.context().createSSLEngine();
    engine.setUseClientMode(false);
    engine.setEnabledProtocols(PROTOCOLS);
    if (requiresCertificate) {
      engine.setNeedClientAuth(true);
    } else {
      // Without authorities of its own, it would believe any certificate that the JDK trusts.
      engine.setWantClientAuth(files.hasAuthorities());
    }
    return engine;
  }

  /** Throws a {@link RefusedException} if a listener off loopback would be open to strangers. */
  public void checkOffLoopback(String listener, String host) {
    if (!insecure && !(authenticates && encrypts())) {
      throw invalid(
          "%s will not listen on %s: it is not on loopback, and anyone who can reach it could read and change all data. Set suvanto.access.tls and suvanto.access.authentication, or suvanto.access.insecure if the network is yours alone."
              .formatted(listener, host));
    }
  }

  private static RefusedException invalid(String message) {
    return new RefusedException(RefusedException.Reason.INVALID, message);
  }
}
