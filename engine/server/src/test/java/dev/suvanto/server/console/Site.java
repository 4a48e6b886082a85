package dev.suvanto.server.console;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.Suvanto;
import dev.suvanto.Topic;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.server.http.HttpApi;
import java.nio.file.Path;
import java.util.concurrent.CompletionStage;

/** An engine with its console on loopback. */
final class Site implements AutoCloseable {
  final Suvanto engine;
  private final Config config;
  private final int port;
  private HttpApi api;

  Site(Path directory, String settings) {
    config = ConfigFactory.parseString(settings).withFallback(ConfigFactory.load());
    engine = Suvanto.open(directory, config);
    api = HttpApi.start("127.0.0.1", 0, () -> engine, config);
    port = api.url().getPort();
  }

  static TopicSpec<String, String> text(String name) {
    return TopicSpec.of(name, Codec.utf8(), Codec.utf8());
  }

  static <T> T join(CompletionStage<T> stage) {
    return stage.toCompletableFuture().join();
  }

  <K, V> Topic<K, V> topic(TopicSpec<K, V> spec) {
    var topic = engine.topic(spec);
    join(topic.ready());
    return topic;
  }

  String root() {
    return "http://127.0.0.1:" + port + "/";
  }

  String page(String address) {
    return root() + "#/" + address;
  }

  void stopServing() {
    api.close();
  }

  void serveAgain() {
    api = HttpApi.start("127.0.0.1", port, () -> engine, config);
  }

  @Override
  public void close() {
    try (engine) {
      api.close();
    }
  }
}
