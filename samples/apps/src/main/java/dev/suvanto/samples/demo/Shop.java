package dev.suvanto.samples.demo;

import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import java.util.List;
import java.util.random.RandomGenerator;

/** The shop's records and topics. */
final class Shop {
  record Click(String visitor, String page) {}

  /** A visitor's count, and the offset of the last click in it, so that no click counts twice. */
  record Views(long count, long lastOffset) {
    static final Views NONE = new Views(0, -1);

    Views with(long offset) {
      return offset > lastOffset ? new Views(count + 1, offset) : this;
    }
  }

  static final TopicSpec<String, Click> CLICKS =
      TopicSpec.of("clicks", Codec.utf8(), Codec.kryo(Click.class)).partitions(6);
  static final TopicSpec<String, Views> VIEWS =
      TopicSpec.of("views", Codec.utf8(), Codec.kryo(Views.class)).partitions(2).compacted();

  private static final int VISITORS = 2_000;
  private static final List<String> PAGES = List.of("/", "/shoes", "/coats", "/cart", "/pay");

  private Shop() {}

  /** A few visitors click far more than the rest. */
  static Click click(RandomGenerator random) {
    int visitor = (int) (VISITORS * Math.pow(random.nextDouble(), 2));
    return new Click("visitor-" + visitor, PAGES.get(random.nextInt(PAGES.size())));
  }
}
