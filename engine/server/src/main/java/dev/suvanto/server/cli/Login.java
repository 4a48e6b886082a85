package dev.suvanto.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.engine.access.ListenerSecurity;
import dev.suvanto.server.client.Server;
import dev.suvanto.server.http.Guard;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options by which a command gets into a server. A password is never among the arguments. */
final class Login {
  private static final int MAX_PASSWORD_BYTES = 8 << 10;

  @Option(
      names = "--user",
      paramLabel = "NAME",
      defaultValue = "${env:SUVANTO_USER}",
      description = "Signs in to --server. Default: SUVANTO_USER.")
  @Nullable String user;

  @Option(
      names = "--password-file",
      paramLabel = "FILE",
      description = "Its first line is the user's password. Default: SUVANTO_PASSWORD holds it.")
  @Nullable Path passwordFile;

  @Option(
      names = "--tls-ca",
      paramLabel = "FILE",
      defaultValue = "${env:SUVANTO_TLS_CA:-}",
      description = "The server's authority, as PEM. Default: SUVANTO_TLS_CA, or the JDK's.")
  String ca = "";

  @Option(
      names = "--tls-certificate",
      paramLabel = "FILE",
      description = "A client certificate, as PEM.")
  String certificate = "";

  @Option(names = "--tls-key", paramLabel = "FILE", description = "Its key, as PEM.")
  String key = "";

  boolean isGiven() {
    return user != null || !certificate.isEmpty();
  }

  Server to(URI url) {
    if (user != null && !url.getScheme().equals("https") && !Guard.isLoopback(url.getHost())) {
      throw new CommandFailure(
          "A password would travel to %s as it is, so nothing was sent. Use https.".formatted(url));
    }
    var files = ConfigFactory.parseMap(Map.of("ca", ca, "certificate", certificate, "key", key));
    return new Server(
        url,
        Optional.ofNullable(user).map(name -> name + ":" + password()),
        ListenerSecurity.clientContext(files, "--tls-"));
  }

  private String password() {
    if (passwordFile == null) {
      return Optional.ofNullable(System.getenv("SUVANTO_PASSWORD"))
          .orElseThrow(
              () ->
                  new CommandFailure(
                      "--user needs --password-file, or the password in SUVANTO_PASSWORD."));
    }
    try (var in = Files.newInputStream(passwordFile)) {
      return firstLine(in);
    } catch (IOException e) {
      // It may be the password itself that was given by mistake.
      throw new CommandFailure("The file that --password-file names is missing or cannot be read.");
    }
  }

  /** Without the byte order mark that some editors put before it. */
  static String firstLine(InputStream in) throws IOException {
    var text = new String(in.readNBytes(MAX_PASSWORD_BYTES), UTF_8);
    return text.replaceFirst("^\uFEFF", "").lines().findFirst().orElse("");
  }
}
