package dev.suvanto.tests;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds what the manual says of settings to the reference configuration of all modules. */
class SettingsPageTest {
  private static final Pattern ROW = Pattern.compile("(?m)^\\| `(suvanto\\.\\S+)` \\| `(.+?)` \\|");
  private static final Pattern MENTION = Pattern.compile("`(suvanto\\.[a-z.-]*[a-z])[` ]");

  /** What only wires Suvanto into Pekko. The page sums it up in a sentence. */
  private static final Pattern WIRING =
      Pattern.compile(
          "\\.(class|type|executor|throughput|(plugin|replay)-dispatcher|write-response-.*)$"
              + "|\\.(circuit-breaker|replay-filter|coordinators\\.(journal|snapshot-store))\\.");

  /** Headers and a meter, which are spelled like settings. */
  private static final Pattern NO_SETTING = Pattern.compile("\\.(dead\\.|late\\.|group\\.lag$)");

  /** Read without system properties, through which the build may change a setting. */
  private static final Config REFERENCE =
      ConfigFactory.defaultReferenceUnresolved().withOnlyPath("suvanto").resolve();

  @Test
  void listsEverySettingOnceWithItsDefault() throws IOException {
    var listed =
        ROW.matcher(Files.readString(Path.of("../../docs/settings.md")))
            .results()
            .collect(toMap(row -> row.group(1), row -> spelling(parse(row.group(2)))));
    var actual =
        REFERENCE.entrySet().stream()
            .filter(setting -> !WIRING.matcher(setting.getKey()).find())
            .collect(toMap(Map.Entry::getKey, setting -> spelling(setting.getValue())));

    assertThat(listed.entrySet()).containsExactlyInAnyOrderElementsOf(actual.entrySet());
  }

  @ParameterizedTest
  @MethodSource("dev.suvanto.tests.ManualTest#pages")
  void noPageNamesASettingThatDoesNotExist(Path page) throws IOException {
    var named = MENTION.matcher(Files.readString(page)).results().map(mention -> mention.group(1));

    assertThat(named.filter(name -> !REFERENCE.hasPath(name) && !NO_SETTING.matcher(name).find()))
        .as("unknown settings in %s", page)
        .isEmpty();
  }

  private static ConfigValue parse(String value) {
    return ConfigFactory.parseString("value = " + value).getValue("value");
  }

  private static String spelling(ConfigValue value) {
    return value.unwrapped().toString().replace(" ", "");
  }
}
