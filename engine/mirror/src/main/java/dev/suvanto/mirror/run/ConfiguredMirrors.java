package dev.suvanto.mirror.run;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigUtil;
import dev.suvanto.RefusedException;
import dev.suvanto.Suvanto;
import dev.suvanto.engine.Attachment;
import dev.suvanto.engine.Engine;
import dev.suvanto.engine.connector.Supervision;
import dev.suvanto.mirror.Mirror;
import dev.suvanto.mirror.copy.MirrorSettings;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Collectors;

/** Starts the mirrors of {@code suvanto.mirror.mirrors}. The engine finds it itself. */
public final class ConfiguredMirrors implements Attachment {
  private static final List<String> SETTINGS =
      List.of("name", "from", "topics", "groups", "client", "skip-deleted");

  @Override
  public void attach(Suvanto engine, Config config) {
    var names = new HashSet<String>();
    for (var settings : config.getConfigList("suvanto.mirror.mirrors")) {
      var mirror = read(settings);
      if (!names.add(mirror.name())) {
        throw invalid("two are named '" + mirror.name() + "'. Give each a name of its own.");
      }
      // Nobody holds its handle, so it must notice by itself that a fault has been mended.
      Supervision.keepRunning(
          ((Engine) engine).context(),
          MirrorSettings.of(config).waits().longest(),
          () -> ((SupervisedMirror) engine.run(mirror)).supervision);
    }
  }

  private static Mirror read(Config given) {
    for (var name : given.root().keySet()) {
      if (!SETTINGS.contains(name)) {
        throw invalid("a mirror has no setting '%s'. It has %s.".formatted(name, SETTINGS));
      }
    }
    var settings = given.withFallback(ConfigFactory.parseString("skip-deleted = no, client {}"));
    try {
      var mirror = Mirror.from(settings.getString("from"), texts(settings, "topics"));
      if (settings.hasPath("name")) {
        mirror = mirror.named(settings.getString("name"));
      }
      if (settings.hasPath("groups")) {
        mirror = mirror.groups(texts(settings, "groups"));
      }
      for (var entry : settings.getConfig("client").entrySet()) {
        var value = entry.getValue().unwrapped();
        mirror =
            mirror.client(
                String.join(".", ConfigUtil.splitPath(entry.getKey())),
                value instanceof List<?> list
                    ? list.stream().map(String::valueOf).collect(Collectors.joining(","))
                    : String.valueOf(value));
      }
      return settings.getBoolean("skip-deleted") ? mirror.skipDeleted() : mirror;
    } catch (ConfigException.Missing | ConfigException.WrongType e) {
      throw invalid(String.valueOf(e.getMessage())); // These name types, and never values.
    }
  }

  private static String[] texts(Config settings, String name) {
    return settings.getStringList(name).toArray(String[]::new);
  }

  private static RefusedException invalid(String why) {
    return new RefusedException(
        RefusedException.Reason.INVALID, "suvanto.mirror.mirrors cannot be used: " + why);
  }
}
