package dev.suvanto.actors.cluster;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.HashMap;
import java.util.Map;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A certificate authority that writes nodes' files, and gives the settings that name them. */
public final class Authority {
  public static final String PASSWORD = "hunter2-secret";

  private final Path directory;
  private final X500Name name;
  private final KeyPair keys = newKeys("EC");
  private final X509Certificate certificate;
  private long serial;

  public Authority(Path directory, String name) throws Exception {
    this.directory = directory;
    this.name = new X500Name("CN=" + name);
    var basics = new BasicConstraints(true).getEncoded();
    certificate = sign(this.name, keys, new Extension(Extension.basicConstraints, true, basics));
  }

  /** PEM files with an EC key in PKCS #8 form, or an RSA key in PKCS #1 form. */
  public Map<String, Object> pem(String ip, String algorithm, Authority... trusted)
      throws Exception {
    var own = newKeys(algorithm);
    byte[] pkcs8 = own.getPrivate().getEncoded();
    var key =
        algorithm.equals("RSA")
            ? block(
                "RSA PRIVATE KEY",
                PrivateKeyInfo.getInstance(pkcs8).parsePrivateKey().toASN1Primitive().getEncoded())
            : block("PRIVATE KEY", pkcs8);
    var authorities = new StringBuilder();
    for (var authority : trusted) {
      authorities.append(block("CERTIFICATE", authority.certificate.getEncoded()));
    }
    return new HashMap<>(
        Map.of(
            "tls.certificate", write(block("CERTIFICATE", issue(ip, own).getEncoded())),
            "tls.key", write(key),
            "tls.ca", write(authorities.toString())));
  }

  public Map<String, Object> pkcs12(String ip) throws Exception {
    return pkcs12(ip, "EC");
  }

  public Map<String, Object> pkcs12(String ip, String algorithm) throws Exception {
    var own = newKeys(algorithm);
    var store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    var chain = new Certificate[] {issue(ip, own)};
    store.setKeyEntry("node", own.getPrivate(), PASSWORD.toCharArray(), chain);
    store.setCertificateEntry("ca", certificate);
    var file = Files.createTempFile(directory, "node", ".p12");
    try (var out = Files.newOutputStream(file)) {
      store.store(out, PASSWORD.toCharArray());
    }
    return new HashMap<>(
        Map.of(
            "tls.key-store",
            file.toString(),
            "tls.key-store-password",
            PASSWORD,
            "tls.trust-store",
            file.toString(),
            "tls.trust-store-password",
            PASSWORD));
  }

  private X509Certificate issue(String ip, KeyPair own) throws Exception {
    var names = new GeneralNames(new GeneralName(GeneralName.iPAddress, ip)).getEncoded();
    return sign(
        new X500Name("CN=node"),
        own,
        new Extension(Extension.subjectAlternativeName, false, names));
  }

  private X509Certificate sign(X500Name subject, KeyPair own, Extension extension)
      throws Exception {
    var from = Instant.now().minus(Duration.ofHours(1));
    var until = Date.from(from.plus(Duration.ofDays(1)));
    var signed =
        new JcaX509v3CertificateBuilder(
                name,
                BigInteger.valueOf(++serial),
                Date.from(from),
                until,
                subject,
                own.getPublic())
            .addExtension(extension)
            .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate()));
    return new JcaX509CertificateConverter().getCertificate(signed);
  }

  private static KeyPair newKeys(String algorithm) throws Exception {
    var generator = KeyPairGenerator.getInstance(algorithm);
    generator.initialize(algorithm.equals("RSA") ? 2048 : 256);
    return generator.generateKeyPair();
  }

  private static String block(String label, byte[] der) {
    var text = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
    return "-----BEGIN %s-----\n%s\n-----END %s-----\n".formatted(label, text, label);
  }

  private String write(String text) throws IOException {
    return Files.writeString(Files.createTempFile(directory, "node", ".pem"), text).toString();
  }
}
