package dev.suvanto.bench.survey;

import dev.suvanto.Compression;
import dev.suvanto.Durability;
import dev.suvanto.bench.harness.KafkaSide;
import dev.suvanto.bench.harness.Method;
import dev.suvanto.bench.harness.Records;
import dev.suvanto.bench.harness.Unit;
import dev.suvanto.bench.harness.Workload;
import dev.suvanto.codec.Codec;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows. They have no floor, and share a broker, which so stays warm. */
public final class Survey {
  static final int WARM_UPS = 3;

  private static final int MILLION = 1_000_000;
  private static final Load<byte[]> PLAIN = Load.bytes(2 * MILLION, Records.VALUE_BYTES);
  private static final Load<Load.Order> ORDERS =
      Load.orders(MILLION / 2, Codec.json(Load.Order.class));

  public static final List<Workload> ALL =
      Stream.of(
              both("10b", Load.bytes(3 * MILLION, 10)),
              both("10k", Load.bytes(40_000, 10_000)),
              both("500k", Load.bytes(800, 500_000)),
              both("kryo", Load.orders(MILLION, Codec.kryo(Load.Order.class))),
              both("json", ORDERS),
              both("lz4", Load.text(MILLION).compressed(Compression.LZ4)),
              both("zstd", Load.text(MILLION).compressed(Compression.ZSTD)),
              both("1-partition", PLAIN.over(1)),
              both("1000-partitions", PLAIN.over(1_000)),
              Stream.<Workload>of(
                  new Write<>("write-hot-key", PLAIN.withKeys(1), Writing.SEND),
                  new Write<>("write-10m-keys", PLAIN.withKeys(10 * MILLION), Writing.SEND),
                  new Write<>("write-callbacks", PLAIN, Writing.CALLBACKS),
                  new Write<>("write-32-threads", PLAIN, Writing.THREADS),
                  new Write<>("write-sink", PLAIN, Writing.SINK),
                  new Read<>("read-actor", PLAIN, Replay.ACTOR),
                  new Read<>("read-source", PLAIN, Replay.SOURCE),
                  new Read<>("read-source-commits", PLAIN, Replay.COMMITTED_SOURCE),
                  new Read<>(
                      "read-100-groups", Load.bytes(100_000, Records.VALUE_BYTES), Replay.GROUPS),
                  new BusyRead("read-busy", PLAIN),
                  new WireRead("read-wire", new Read<>("wire", PLAIN, Replay.HANDLER)),
                  new OverHttp("write-http", ORDERS, true),
                  new OverHttp("read-http", ORDERS, false),
                  new Command("write-command", Load.text(MILLION), true),
                  new Command("read-command", Load.text(MILLION), false),
                  new LoneSend("lone-memory", Durability.MEMORY),
                  new LoneSend("lone-disk", Durability.DISK)))
          .flatMap(rows -> rows)
          .toList();

  private static @Nullable KafkaSide broker;

  interface Row extends Workload {
    @Override
    default Unit unit() {
      return Unit.RECORDS_PER_SECOND;
    }

    @Override
    default double floor() {
      return 0;
    }
  }

  private Survey() {}

  static synchronized KafkaSide broker(Method method) throws IOException, InterruptedException {
    if (broker == null) {
      broker = new KafkaSide(method, 1, Map.of("log.cleaner.backoff.ms", "1000"));
    }
    return broker;
  }

  /** Stops the broker, if a row has started it. */
  public static synchronized void stopBroker() throws IOException {
    if (broker != null) {
      broker.close();
      broker = null;
    }
  }

  private static Stream<Workload> both(String name, Load<?> load) {
    return Stream.of(
        new Write<>("write-" + name, load, Writing.SEND),
        new Read<>("read-" + name, load, Replay.HANDLER));
  }
}
