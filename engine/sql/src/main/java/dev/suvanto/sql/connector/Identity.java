package dev.suvanto.sql.connector;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.suvanto.RefusedException;
import dev.suvanto.sql.Database;
import java.util.Optional;
import java.util.UUID;

/** What a connector joins to what. It holds no secret, since the catalog keeps it. */
public record Identity(String name, String kind, String topic, String table, String database) {
  private static final int MAX_NAME_PART = 60;

  /**
   * Without a name, one is made that differs for each topic, table and database, since members of
   * one group share the work.
   */
  public static Identity of(
      Optional<String> name, String kind, String topic, String table, Database database) {
    String all = String.join("\0", kind, topic, table, database.toString());
    String digest = UUID.nameUUIDFromBytes(all.getBytes(UTF_8)).toString().substring(0, 8);
    String chosen = name.orElse(String.join("-", kind, plain(topic), digest));
    if (!chosen.matches("[\\w.-]{1,200}")) {
      throw new RefusedException(
          RefusedException.Reason.INVALID,
          "A connector's name must have 1 to 200 ASCII letters, digits, '.', '_' and '-'.");
    }
    return new Identity(chosen, kind, topic, table, database.toString());
  }

  /** The group whose members are its instances. */
  public String group() {
    return "sql." + name;
  }

  private static String plain(String text) {
    return text.substring(0, Math.min(text.length(), MAX_NAME_PART)).replaceAll("[^\\w.-]", "_");
  }
}
