package dev.suvanto.server.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.RefusedException;
import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.server.http.HttpApi;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TransactionCommandsTest {
  @Test
  void anOpenTransactionIsListedAndAborted(@TempDir Path folder) throws Exception {
    try (var engine = Suvanto.open(folder);
        var api = HttpApi.start("127.0.0.1", 0, () -> engine, ConfigFactory.load())) {
      var topic = engine.topic(TopicSpec.of("t", Codec.utf8(), Codec.utf8()));
      var open = engine.transactor("a/b#1").begin();
      open.send(topic, "k", "v").toCompletableFuture().join();
      String where = " --server " + api.url();

      assertThat(Shell.exec("", "transaction list" + where).lines())
          .last()
          .asString()
          .matches("a/b#1 +open +\\S+Z +30,?000 +t-0 +-");
      assertThat(Shell.exec("", "transaction list --json" + where).lines())
          .singleElement()
          .asString()
          .contains("\"id\":\"a/b#1\"", "\"state\":\"OPEN\"");
      assertThat(Shell.exec("", "transaction abort a/b#1" + where).lines())
          .containsExactly("Aborted the transaction of 'a/b#1'.");

      assertThatThrownBy(open.commit().toCompletableFuture()::join)
          .hasCauseInstanceOf(RefusedException.class);
      assertThat(Shell.exec("", "transaction list --json" + where).lines()).isEmpty();
      assertThat(Shell.exec("", "transaction abort a/b#1" + where).failure()).contains("a/b#1");
    }
  }
}
