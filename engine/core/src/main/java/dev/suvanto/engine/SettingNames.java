package dev.suvanto.engine;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigValue;
import dev.suvanto.RefusedException;
import dev.suvanto.actors.fault.Spelling;
import java.util.Map;
import java.util.Set;

/** Refuses a setting that nothing would read. The modules' {@code reference.conf} name them all. */
public final class SettingNames {
  private static final String ROOT = "suvanto";
  private static final Set<String> PLUGINS = Set.of("journal.", "snapshot-store.");

  /** What Pekko itself reads from the section of a persistence plugin. */
  private static final Set<String> PLUGIN_SETTINGS =
      Set.of(
          "event-adapters",
          "event-adapter-bindings",
          "circuit-breaker",
          "replay-filter",
          "recovery-event-timeout",
          "max-message-batch-size",
          "snapshot-is-optional");

  private static final ConfigObject KNOWN = known();

  private SettingNames() {}

  /** Throws a {@link RefusedException} if a resolved configuration has an unknown setting. */
  public static void check(Config config) {
    check("", config.getObject(ROOT), KNOWN);
  }

  private static void check(String prefix, ConfigObject given, Map<String, ConfigValue> known) {
    for (var name : given.keySet()) {
      if (PLUGINS.contains(prefix) && PLUGIN_SETTINGS.contains(name)) {
        continue;
      }
      var value = given.get(name);
      var reference = known.get(name);
      if (value instanceof ConfigObject section) {
        check(prefix + name + ".", section, reference instanceof ConfigObject own ? own : Map.of());
      } else if (reference == null || reference instanceof ConfigObject) {
        throw unknown(prefix + name, given.getOrDefault(name, given).origin().description());
      }
    }
  }

  private static RefusedException unknown(String path, String origin) {
    var paths = KNOWN.toConfig().entrySet().stream().map(Map.Entry::getKey).sorted().toList();
    return new RefusedException(
        RefusedException.Reason.INVALID,
        "There is no setting %s (%s), so Suvanto has not started. %s"
            .formatted(
                Spelling.quote(ROOT + "." + path),
                origin,
                paths.stream()
                    .filter(known -> known.endsWith("." + path))
                    .findFirst()
                    .or(() -> Spelling.nearest(path, paths))
                    .map(nearest -> "Did you mean '" + ROOT + "." + nearest + "'?")
                    .orElse("The reference.conf files in its jars list the settings.")));
  }

  /** Both forms are cached. The resolved one includes system properties, misspelt or not. */
  private static ConfigObject known() {
    var loader = SettingNames.class.getClassLoader();
    return ConfigFactory.defaultReferenceUnresolved(loader)
        .withOnlyPath(ROOT)
        .withFallback(ConfigFactory.defaultReference(loader).withoutPath(ROOT))
        .resolve()
        .getObject(ROOT);
  }
}
