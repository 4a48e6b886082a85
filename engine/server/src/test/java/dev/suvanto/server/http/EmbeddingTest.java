package dev.suvanto.server.http;

import static dev.suvanto.server.http.Served.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.Suvanto;
import dev.suvanto.server.embedded.HttpListener;
import io.swagger.v3.parser.OpenAPIV3Parser;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The API in an application's own engine, and the document that describes it. */
class EmbeddingTest {
  @TempDir Path folder;

  @Test
  void itIsOffUntilAskedForAndClosesWithItsEngine() {
    String address;
    try (var engine = Suvanto.open(folder)) {
      assertThat(HttpListener.of(engine)).isEmpty();
      var first = join(HttpListener.start(engine, "127.0.0.1:0"));
      address = first.url().getAuthority();
      assertThatThrownBy(() -> join(HttpListener.start(engine, "127.0.0.1:0")))
          .hasMessageContaining("already serves HTTP at " + first.url());

      join(first.close());
      assertThat(join(HttpListener.start(engine, address)).url()).isEqualTo(first.url());
    }
    try (var again = new Served(folder, "http.listen = \"" + address + "\"")) {
      assertThat(again.get("/v1/nodes").get("nodes")).hasSize(1);
    }
  }

  @Test
  void anAddressThatCannotBeUsedFailsTheStartAndFreesTheDirectory() {
    var config = ConfigFactory.parseMap(Map.of("suvanto.http.listen", "8080"));

    assertThatThrownBy(() -> Suvanto.open(folder, config)).hasMessageContaining("not HOST:PORT");
    var engine = Suvanto.open(folder);
    engine.close();
    assertThatThrownBy(() -> join(HttpListener.start(engine, "127.0.0.1:0")))
        .hasMessageContaining("closed");
  }

  @Test
  void theDocumentIsSoundOpenApiWithRealSchemas() {
    try (var served = new Served(folder, "")) {
      String text = served.send("GET", "/v1/openapi.json", "").body();
      var parsed = new OpenAPIV3Parser().readContents(text);

      assertThat(parsed.getMessages()).isEmpty();
      var paths = parsed.getOpenAPI().getPaths();
      assertThat(paths.values().stream().flatMap(path -> path.readOperations().stream()))
          .allMatch(operation -> operation.getSummary().endsWith("."))
          .extracting(operation -> operation.getOperationId())
          .contains("getTopicsByTopicRecords")
          .doesNotHaveDuplicates();
      assertThat(paths.get("/v1/tables/{topic}/row").getGet().getParameters())
          .filteredOn(parameter -> parameter.getRequired())
          .extracting(parameter -> parameter.getName())
          .containsExactly("topic", "key");
      assertThat(served.contract.faults("GET", "/v1/pipelines", "application/json", "{\"a\":1}"))
          .as("a field that is missing, and one that is unknown")
          .hasSize(2);
    }
  }
}
