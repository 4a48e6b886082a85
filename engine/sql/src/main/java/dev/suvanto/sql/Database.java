package dev.suvanto.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.suvanto.RefusedException;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.postgresql.PGProperty;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * Where a database is, and how to log in. An immutable value. Its text, and every message about it,
 * shows the hosts and the database's name alone.
 */
public final class Database {
  private static final String HOST = "(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::\\d{1,5})?";
  private static final Pattern ADDRESS =
      Pattern.compile("jdbc:postgresql://(%s(?:,%s){0,63})/([^/@&;=\\s]*)".formatted(HOST, HOST));

  private final String hosts;
  private final String name;
  private final Map<String, String> properties;

  private Database(String hosts, String name, Map<String, String> properties) {
    this.hosts = hosts;
    this.name = name;
    this.properties = Map.copyOf(properties);
  }

  /**
   * A database by its JDBC address, {@code jdbc:postgresql://HOST[:PORT][,HOST...]/NAME}, which may
   * end in pgjdbc's parameters. Of several hosts, the first that takes writes is used.
   *
   * @throws RefusedException if the address has another form
   */
  public static Database at(String url) {
    String[] parts = url.split("\\?", 2);
    var address = ADDRESS.matcher(parts[0]);
    if (!address.matches()) {
      throw malformed();
    }
    var database = new Database(address.group(1), address.group(2), Map.of());
    for (String pair : parts.length == 1 ? new String[0] : parts[1].split("&", -1)) {
      String[] sides = pair.split("=", 2);
      if (!pair.isEmpty()) {
        database = database.property(sides[0], sides.length == 1 ? "" : decode(sides[1]));
      }
    }
    return database;
  }

  public Database user(String user) {
    return property("user", user);
  }

  public Database password(String password) {
    return property("password", password);
  }

  /** Sets one of pgjdbc's connection parameters, such as {@code sslmode}. */
  public Database property(String property, String value) {
    if (PGProperty.forName(property) == null) {
      // It is not named, since it may be the rest of a password with an ampersand.
      throw new RefusedException(
          RefusedException.Reason.INVALID,
          "A parameter of %s is not one of pgjdbc's. Check the spelling, and write & in a value as %%26."
              .formatted(this));
    }
    var changed = new HashMap<>(properties);
    changed.put(property, value);
    return new Database(hosts, name, changed);
  }

  /**
   * The names of the connection parameters that have been set, by the address or since. Check them
   * before using an address from somebody else: some make the driver read a file or load a class.
   */
  public Set<String> propertyNames() {
    return properties.keySet();
  }

  /**
   * A source of unpooled connections. Unless a parameter says otherwise, they go to a host that
   * takes writes, and give up on one that is silent for 5 seconds at first or 2 minutes later. No
   * password file is used, and no client certificate unless {@code sslcert} names it.
   */
  public DataSource dataSource() {
    var source = new PGSimpleDataSource();
    try {
      source.setUrl("jdbc:postgresql://" + this);
    } catch (IllegalArgumentException e) {
      throw malformed();
    }
    source.setPassword(""); // Without one, the driver would take that of the process's .pgpass.
    source.setSslCert(""); // And it would show any host the certificate in ~/.postgresql.
    source.setApplicationName("suvanto");
    source.setTargetServerType("primary");
    source.setConnectTimeout(5);
    source.setSocketTimeout(120);
    source.setTcpKeepAlive(true);
    properties.forEach(
        (property, value) ->
            source.setProperty(requireNonNull(PGProperty.forName(property)), value));
    return source;
  }

  @Override
  public String toString() {
    return hosts + "/" + name;
  }

  private static String decode(String text) {
    try {
      return URLDecoder.decode(text, UTF_8);
    } catch (IllegalArgumentException e) {
      throw malformed();
    }
  }

  private static RefusedException malformed() {
    return new RefusedException(
        RefusedException.Reason.INVALID,
        "The database's address cannot be used, and is not shown as it may hold a password. Write it as jdbc:postgresql://HOST:PORT/NAME?user=USER&password=PASSWORD, with URL escapes in the values.");
  }
}
