package dev.suvanto.samples;

import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import java.nio.file.Path;

/** The shortest program: each run sends a greeting, and its group reads only what is new. */
public final class Hello {
  private Hello() {}

  public static void main(String[] arguments) {
    var directory = Path.of(arguments.length > 0 ? arguments[0] : "hello-data");
    try (var engine = Suvanto.open(directory)) {
      var greetings = engine.topic(TopicSpec.of("greetings", Codec.utf8(), Codec.utf8()));
      greetings.send("ada", "Hello").toCompletableFuture().join(); // It is on disk now.
      greetings
          .group("printer")
          .stopAtEnd()
          .forEach(entry -> System.out.println(entry.position() + " " + entry.value()))
          .done()
          .toCompletableFuture()
          .join();
    }
  }
}
