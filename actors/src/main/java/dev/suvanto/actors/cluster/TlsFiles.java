package dev.suvanto.actors.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.typesafe.config.Config;
import dev.suvanto.actors.fault.Fault;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.apache.pekko.pki.pem.DERPrivateKeyLoader;
import org.apache.pekko.pki.pem.PEMDecoder;

/**
 * Reads one's own key and the authorities that one trusts. An error names the setting, never its
 * value or a parser's words: either could hold a key that was pasted in the wrong place.
 */
public final class TlsFiles {
  private static final int MAX_FILE_BYTES = 1 << 20;
  private static final List<String> PEM = List.of("certificate", "key", "ca");
  private static final List<String> PKCS12 = List.of("key-store", "trust-store");
  private static final Pattern KEY =
      Pattern.compile(
          "-----BEGIN (RSA )?PRIVATE KEY-----([A-Za-z0-9+/=\\s]++)-----END [A-Z ]+-----");

  private interface Parser<T> {
    T parse(byte[] bytes) throws IOException, GeneralSecurityException;
  }

  private final Config config;
  private final String prefix;

  /**
   * Takes settings like those of {@code suvanto.cluster.tls}, of which any may be missing.
   *
   * @param prefix what the user writes before each name
   */
  public TlsFiles(Config config, String prefix) {
    this.config = config;
    this.prefix = prefix;
  }

  public boolean hasKey() {
    return has("key") || has("key-store");
  }

  public boolean hasAuthorities() {
    return has("ca") || has("trust-store");
  }

  /**
   * Empty if no file is set. Without authorities of its own it trusts the JDK's.
   *
   * @throws Fault INVALID
   */
  public Optional<SSLContext> load() {
    var given = Stream.concat(PEM.stream(), PKCS12.stream()).filter(this::has).toList();
    if (given.isEmpty()) {
      return Optional.empty();
    }
    if (!(PEM.containsAll(given) || PKCS12.containsAll(given))
        || has("certificate") != has("key")) {
      throw incomplete();
    }
    try {
      var context = SSLContext.getInstance("TLSv1.3");
      context.init(hasKey() ? keys() : null, hasAuthorities() ? authorities() : null, null);
      return Optional.of(context);
    } catch (GeneralSecurityException | IOException e) {
      throw ClusterSettings.invalid(
          "The files of %s* do not make a key with its chain of certificates (%s)."
              .formatted(prefix, e.getClass().getSimpleName()));
    }
  }

  /** For files that do not go together. */
  public Fault incomplete() {
    return ClusterSettings.invalid(
        "%s* has %s, but needs either %s as PEM files or %s as PKCS12 files."
            .formatted(
                prefix,
                Stream.concat(PEM.stream(), PKCS12.stream()).filter(this::has).toList(),
                PEM,
                PKCS12));
  }

  private boolean has(String name) {
    return config.hasPath(name) && !config.getString(name).isEmpty();
  }

  private KeyManager[] keys() throws GeneralSecurityException, IOException {
    var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    if (has("key-store")) {
      keys.init(store("key-store"), password("key-store"));
      return keys.getKeyManagers();
    }
    var chain = read("certificate", "hold PEM certificates", TlsFiles::certificates);
    var key =
        read(
            "key",
            "hold the certificate's unencrypted key as PEM, in PKCS #8 or PKCS #1 form; `openssl pkey` converts to that",
            bytes -> privateKey(bytes, chain[0].getPublicKey().getAlgorithm()));
    var noPassword = new char[0];
    var own = emptyStore();
    own.setKeyEntry("own", key, noPassword, chain);
    keys.init(own, noPassword);
    return keys.getKeyManagers();
  }

  private TrustManager[] authorities() throws GeneralSecurityException, IOException {
    var trusted = has("ca") ? emptyStore() : store("trust-store");
    if (has("ca")) {
      for (var authority : read("ca", "hold PEM certificates", TlsFiles::certificates)) {
        trusted.setCertificateEntry("ca-" + trusted.size(), authority);
      }
    }
    var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(trusted);
    return trust.getTrustManagers();
  }

  private KeyStore store(String name) {
    return read(
        name,
        "be a PKCS12 file with entries that Java can use, and open with " + name + "-password",
        bytes -> {
          var store = KeyStore.getInstance("PKCS12");
          store.load(new ByteArrayInputStream(bytes), password(name));
          if (store.size() == 0) {
            throw new CertificateException();
          }
          return store;
        });
  }

  private char[] password(String store) {
    return config.getString(store + "-password").toCharArray();
  }

  private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
    var store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    return store;
  }

  private static Certificate[] certificates(byte[] pem) throws CertificateException {
    var all =
        CertificateFactory.getInstance("X.509").generateCertificates(new ByteArrayInputStream(pem));
    if (all.isEmpty()) {
      throw new CertificateException();
    }
    return all.toArray(Certificate[]::new);
  }

  private static PrivateKey privateKey(byte[] pem, String algorithm)
      throws GeneralSecurityException {
    var block = KEY.matcher(new String(pem, ISO_8859_1));
    if (!block.find()) {
      throw new InvalidKeySpecException();
    }
    if (block.group(1) != null) {
      return DERPrivateKeyLoader.load(PEMDecoder.decode(block.group()));
    }
    var der = Base64.getMimeDecoder().decode(block.group(2));
    return KeyFactory.getInstance(algorithm).generatePrivate(new PKCS8EncodedKeySpec(der));
  }

  private <T> T read(String name, String requirement, Parser<T> parser) {
    byte[] bytes;
    try (var in = Files.newInputStream(Path.of(config.getString(name)))) {
      bytes = in.readNBytes(MAX_FILE_BYTES + 1);
    } catch (IOException | InvalidPathException e) {
      throw unfit(name, "exist and be readable (" + e.getClass().getSimpleName() + ")");
    }
    if (bytes.length > MAX_FILE_BYTES) {
      throw unfit(name, "be at most 1 MiB");
    }
    try {
      return parser.parse(bytes);
    } catch (IOException | GeneralSecurityException | RuntimeException e) {
      throw unfit(name, requirement);
    }
  }

  private Fault unfit(String name, String requirement) {
    return ClusterSettings.invalid(
        "The file that %s%s names must %s.".formatted(prefix, name, requirement));
  }
}
