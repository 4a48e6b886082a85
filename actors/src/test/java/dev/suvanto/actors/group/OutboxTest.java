package dev.suvanto.actors.group;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.actors.catalog.NodeSession;
import dev.suvanto.actors.catalog.PartitionId;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OutboxTest {
  @Test
  void aMessageIsRepeatedUntilItIsAnswered() {
    var outbox = new Outbox("g", GroupSettings.of(ConfigFactory.load()));
    outbox.release(new PartitionId(new UUID(1, 1), "t", 0), 1);
    var sent = outbox.next(new MemberId(new NodeSession(1, 1), 1)).orElseThrow();

    assertThat(repeatsInEightBeats(outbox)).containsExactly(sent, sent);

    outbox.stored(new Word.Stored(sent.sequence(), Set.of()));
    assertThat(repeatsInEightBeats(outbox)).isEmpty();
  }

  private static List<GroupCommand.Commit> repeatsInEightBeats(Outbox outbox) {
    return IntStream.range(0, 8).boxed().flatMap(beat -> outbox.beat().stream()).toList();
  }
}
