package dev.suvanto.server.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.actors.cluster.Authority;
import dev.suvanto.engine.access.ListenerSecurity;
import dev.suvanto.sql.Database;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.concurrent.FutureTask;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A database that a caller names learns no login of the server's own. */
class DatabaseLoginTest {
  @TempDir Path home;

  @Test
  void aClientCertificateIsShownOnlyIfItIsNamed() throws Exception {
    var authority = new Authority(home, "authority");
    var store =
        KeyStore.getInstance(
            Path.of((String) authority.pkcs12("127.0.0.1", "RSA").get("tls.key-store")).toFile(),
            Authority.PASSWORD.toCharArray());
    var usual = Files.createDirectory(home.resolve(".postgresql"));
    var certificate =
        Files.write(usual.resolve("postgresql.crt"), store.getCertificate("node").getEncoded());
    Files.write(
        usual.resolve("postgresql.pk8"),
        store.getKey("node", Authority.PASSWORD.toCharArray()).getEncoded());
    String before = System.setProperty("user.home", home.toString());
    try {
      assertThat(showsCertificate(authority, "&sslcert=" + certificate)).isTrue();
      assertThat(showsCertificate(authority, "")).isFalse();
    } finally {
      System.setProperty("user.home", before);
    }
  }

  private static boolean showsCertificate(Authority authority, String parameters) throws Exception {
    var files =
        ConfigFactory.parseMap(authority.pem("127.0.0.1", "EC", authority)).getConfig("tls");
    var tls = ListenerSecurity.clientContext(files, "").orElseThrow().getSocketFactory();
    try (var database = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      var url = "jdbc:postgresql://127.0.0.1:" + database.getLocalPort() + "/shop?sslmode=require";
      var login =
          new FutureTask<>(() -> Database.at(url + parameters).dataSource().getConnection());
      new Thread(login).start();
      try (var plain = database.accept()) {
        plain.getInputStream().readNBytes(8);
        plain.getOutputStream().write('S');
        try (var secure = (SSLSocket) tls.createSocket(plain, null, true)) {
          secure.setWantClientAuth(true);
          secure.startHandshake();
          return secure.getSession().getPeerCertificates().length > 0;
        } catch (SSLPeerUnverifiedException none) {
          return false;
        }
      }
    }
  }
}
