package dev.suvanto.testkit.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A PostgreSQL server from Debian's packages, with a temporary directory, a free port on loopback
 * and a random password. It refuses to run as root, so root runs it as {@code nobody}. Its calls
 * block, and it is stopped when the JVM exits.
 */
public final class Postgres implements AutoCloseable {
  private static final Path INSTALLED = Path.of("/usr/lib/postgresql");
  private static final String USER = "suvanto";

  private final Path programs;
  private final Path directory;
  private final String password = UUID.randomUUID().toString();
  private final boolean root = System.getProperty("user.name").equals("root");
  private final Thread stopper = new Thread(this::remove);
  private int port;

  private Postgres(Path programs, Path directory) {
    this.programs = programs;
    this.directory = directory;
  }

  /**
   * Starts a server, and returns when it takes connections.
   *
   * @param parent where its directory is made; every user must be allowed to enter it
   * @param settings lines of {@code postgresql.conf}, such as {@code wal_level = logical}
   */
  public static Postgres start(Path parent, String... settings) throws IOException {
    var postgres = new Postgres(newest(), Files.createTempDirectory(parent, "suvanto-postgres"));
    Runtime.getRuntime().addShutdownHook(postgres.stopper);
    try {
      postgres.begin(settings);
    } catch (IOException | RuntimeException e) {
      postgres.close();
      throw e;
    }
    return postgres;
  }

  /** The JDBC address of its database, with a superuser's name and password. */
  public String url() {
    return "jdbc:postgresql://127.0.0.1:%d/postgres?user=%s&password=%s"
        .formatted(port, USER, password);
  }

  /** Ends the server and its connections with no checkpoint, so that it must recover. */
  public void kill() throws IOException {
    run("pg_ctl", "--wait", "--mode=immediate", "stop");
  }

  /** Starts a server that was killed, on the same port, and returns when it takes connections. */
  public void restart() throws IOException {
    run("pg_ctl", "--wait", "--log=server.log", "start");
  }

  /** Stops the server at once, and deletes its directory. */
  @Override
  public void close() {
    Runtime.getRuntime().removeShutdownHook(stopper);
    remove();
  }

  private void begin(String... settings) throws IOException {
    Files.writeString(directory.resolve("password"), password);
    if (root) {
      var users = directory.getFileSystem().getUserPrincipalLookupService();
      Files.setOwner(directory, users.lookupPrincipalByName("nobody"));
      Files.setOwner(directory.resolve("password"), users.lookupPrincipalByName("nobody"));
    }
    run(
        "initdb",
        "-U",
        USER,
        "--pwfile=password",
        "-A",
        "scram-sha-256",
        "-E",
        "UTF8",
        "--no-locale",
        "--no-sync");
    try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    var lines = new ArrayList<>(List.of(settings));
    lines.addAll(
        List.of(
            "listen_addresses = '127.0.0.1'", "port = " + port, "unix_socket_directories = ''"));
    Files.write(directory.resolve("data/postgresql.conf"), lines, StandardOpenOption.APPEND);
    restart();
  }

  private void remove() {
    try {
      if (Files.exists(directory.resolve("data/postmaster.pid"))) {
        kill();
      }
      try (var files = Files.walk(directory)) {
        for (var file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void run(String program, String... arguments) throws IOException {
    var command = new ArrayList<String>();
    if (root) {
      command.addAll(List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"));
    }
    command.addAll(List.of(programs.resolve(program).toString(), "--pgdata=data"));
    command.addAll(List.of(arguments));
    var process =
        new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true).start();
    var output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      var log = directory.resolve("server.log");
      throw new IOException(
          "PostgreSQL's %s failed in %s:%n%s%s"
              .formatted(
                  program, directory, output, Files.exists(log) ? Files.readString(log) : ""));
    }
  }

  private static Path newest() throws IOException {
    try (var versions =
        Files.isDirectory(INSTALLED) ? Files.list(INSTALLED) : Stream.<Path>empty()) {
      return versions
          .map(version -> version.resolve("bin"))
          .filter(programs -> Files.exists(programs.resolve("initdb")))
          .max(Comparator.naturalOrder())
          .orElseThrow(
              () ->
                  new IOException(
                      "There is no PostgreSQL server under %s. Install Debian's package postgresql."
                          .formatted(INSTALLED)));
    }
  }
}
