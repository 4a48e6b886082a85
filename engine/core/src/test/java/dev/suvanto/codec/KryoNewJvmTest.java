package dev.suvanto.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KryoNewJvmTest {
  record P(String id, Q inner) {}

  record Q(long number, List<String> tags) {}

  private static final int THREADS = 8;
  private static final int EACH = 500;

  private static P p(int n) {
    return new P("p" + n, q(-n));
  }

  private static Q q(int n) {
    return new Q(n, List.of("q" + n));
  }

  @Test
  void eightThreadsWriteAndANewJvmMeetsTheClassesInTheOtherOrder(@TempDir Path folder)
      throws Exception {
    Codec<P> ps = Codec.kryo(P.class);
    Codec<Q> qs = Codec.kryo(Q.class);
    var writers = new ArrayList<FutureTask<List<String>>>();
    for (int thread = 0; thread < THREADS; thread++) {
      var numbers = IntStream.range(thread * EACH, (thread + 1) * EACH).boxed();
      var writer =
          new FutureTask<>(
              () ->
                  numbers
                      .flatMap(n -> Stream.of(ps.encode(p(n)), qs.encode(q(n))))
                      .map(HexFormat.of()::formatHex)
                      .toList());
      writers.add(writer);
      new Thread(writer).start();
    }
    var lines = new ArrayList<String>();
    for (var writer : writers) {
      lines.addAll(writer.get());
    }
    Path stored = Files.write(folder.resolve("stored"), lines);

    Process reader =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                NewJvm.class.getName(),
                stored.toString())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try (var output = reader.inputReader(UTF_8)) {
      assertThat(output.lines().toList())
          .isEqualTo(IntStream.range(0, THREADS * EACH).mapToObj(n -> q(n) + " " + p(n)).toList());
    } finally {
      reader.destroy();
    }
  }

  static final class NewJvm {
    private NewJvm() {}

    public static void main(String[] args) throws IOException {
      Codec<Q> qs = Codec.kryo(Q.class);
      Codec<P> ps = Codec.kryo(P.class);
      List<String> lines = Files.readAllLines(Path.of(args[0]));
      for (int i = 0; i < lines.size(); i += 2) {
        System.out.println(read(qs, lines.get(i + 1)) + " " + read(ps, lines.get(i)));
      }
    }

    private static <T> T read(Codec<T> codec, String hex) {
      byte[] bytes = HexFormat.of().parseHex(hex);
      return codec.decode(bytes, 0, bytes.length);
    }
  }
}
