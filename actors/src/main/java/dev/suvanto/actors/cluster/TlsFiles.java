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
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.apache.pekko.pki.pem.DERPrivateKeyLoader;
import org.apache.pekko.pki.pem.PEMDecoder;

/**
 * Reads a node's key and the authorities that it trusts. An error names the setting, never its
 * value or a parser's words: either could hold a key that was pasted in the wrong place.
 */
final class TlsFiles {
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

  private TlsFiles(Config config) {
    this.config = config;
  }

  /** Empty if no file is set. */
  static Optional<SSLContext> load(Config tls) {
    var given =
        Stream.concat(PEM.stream(), PKCS12.stream())
            .filter(name -> !tls.getString(name).isEmpty())
            .toList();
    if (given.isEmpty()) {
      return Optional.empty();
    }
    if (!given.equals(PEM) && !given.equals(PKCS12)) {
      throw ClusterSettings.invalid(
          "suvanto.cluster.tls has %s, but needs either %s as PEM files or %s as PKCS12 files."
              .formatted(given, PEM, PKCS12));
    }
    var files = new TlsFiles(tls);
    try {
      return Optional.of(given.equals(PEM) ? files.fromPem() : files.fromPkcs12());
    } catch (GeneralSecurityException | IOException e) {
      throw ClusterSettings.invalid(
          "The files of suvanto.cluster.tls do not make a key with its chain of certificates (%s), so the engine has not started."
              .formatted(e.getClass().getSimpleName()));
    }
  }

  private SSLContext fromPem() throws GeneralSecurityException, IOException {
    var chain = read("certificate", "hold PEM certificates", TlsFiles::certificates);
    var key =
        read(
            "key",
            "hold the certificate's unencrypted key as PEM, in PKCS #8 or PKCS #1 form; `openssl pkey` converts to that",
            bytes -> privateKey(bytes, chain[0].getPublicKey().getAlgorithm()));
    var noPassword = new char[0];
    var own = emptyStore();
    own.setKeyEntry("node", key, noPassword, chain);
    var trusted = emptyStore();
    for (var authority : read("ca", "hold PEM certificates", TlsFiles::certificates)) {
      trusted.setCertificateEntry("ca-" + trusted.size(), authority);
    }
    return context(own, noPassword, trusted);
  }

  private SSLContext fromPkcs12() throws GeneralSecurityException {
    return context(store("key-store"), password("key-store"), store("trust-store"));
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

  private static SSLContext context(KeyStore own, char[] password, KeyStore trusted)
      throws GeneralSecurityException {
    var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(own, password);
    var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(trusted);
    var context = SSLContext.getInstance("TLSv1.3");
    context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    return context;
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

  private static Fault unfit(String name, String requirement) {
    return ClusterSettings.invalid(
        "The file that suvanto.cluster.tls.%s names must %s. The engine has not started."
            .formatted(name, requirement));
  }
}
