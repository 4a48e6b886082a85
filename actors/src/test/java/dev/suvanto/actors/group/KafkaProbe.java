package dev.suvanto.actors.group;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.group.classic.ClassicAnswer;
import dev.suvanto.actors.group.classic.ClassicCall;
import dev.suvanto.actors.group.classic.ClassicError;
import dev.suvanto.actors.group.classic.ClassicMember;
import dev.suvanto.actors.group.classic.ConsumerProtocol;
import dev.suvanto.actors.group.classic.Identity;
import dev.suvanto.actors.partition.LogPosition;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.pekko.util.ByteString;

/** A Kafka client of the group, which does only what it is told to. */
final class KafkaProbe {
  static final int SESSION_SECONDS = 10;
  static final int REBALANCE_SECONDS = 30;

  private final SeededNode node;
  private final Optional<String> instanceId;
  List<String> protocols = List.of("range");
  ByteString metadata = subscription("orders");
  String id = "";
  int generation = -1;
  CompletableFuture<ClassicAnswer> joining = new CompletableFuture<>();

  KafkaProbe(SeededNode node) {
    this(node, Optional.empty());
  }

  KafkaProbe(SeededNode node, Optional<String> instanceId) {
    this.node = node;
    this.instanceId = instanceId;
  }

  /** It starts as an assignment of no partitions does. */
  static ByteString subscription(String topic) {
    return ConsumerProtocol.writeAssignment(Map.of(topic, List.of()));
  }

  Identity identity() {
    return new Identity(id, instanceId);
  }

  ClassicMember member(int sessionSeconds) {
    var offers = protocols.stream().map(name -> new ClassicMember.Offer(name, metadata)).toList();
    return new ClassicMember(
        identity(),
        "client",
        "/host",
        sessionSeconds * 1_000,
        REBALANCE_SECONDS * 1_000,
        "consumer",
        offers);
  }

  /** Fetches an id first, if it is told to. */
  KafkaProbe join() {
    joining = call(new ClassicCall.Join(member(SESSION_SECONDS), true, true));
    if (joining.getNow(null) instanceof ClassicAnswer.Named named) {
      id = named.memberId();
      return join();
    }
    joining =
        joining.thenApply(
            answer -> {
              if (answer instanceof ClassicAnswer.Joined joined) {
                id = joined.memberId();
                generation = joined.generation();
              }
              return answer;
            });
    return this;
  }

  ClassicAnswer.Joined joined() {
    assertThat(joining).isCompleted();
    return (ClassicAnswer.Joined) joining.join();
  }

  CompletableFuture<ClassicAnswer> sync(Map<String, ByteString> assignments) {
    return call(
        new ClassicCall.Sync(
            identity(), generation, Optional.empty(), Optional.empty(), assignments));
  }

  ClassicError heartbeat() {
    return errorOf(call(new ClassicCall.Heartbeat(identity(), generation)));
  }

  ClassicError commit(PartitionId partition, long offset) {
    var bookmarks = Map.of(partition, new Bookmark(new LogPosition(offset, 0), "note"));
    return node.await(
        node.groups()
            .classic()
            .commit(SeededNode.GROUP, identity(), generation, Optional.empty(), bookmarks));
  }

  ClassicError leave() {
    return ((ClassicAnswer.Left) node.await(call(new ClassicCall.Leave(List.of(identity())))))
        .errors()
        .get(0);
  }

  static ClassicError errorOf(CompletableFuture<ClassicAnswer> answer) {
    assertThat(answer).isCompleted();
    return ((ClassicAnswer.Verdict) answer.join()).error();
  }

  CompletableFuture<ClassicAnswer> call(ClassicCall call) {
    var answer = node.groups().classic().call(SeededNode.GROUP, call).toCompletableFuture();
    node.settle();
    return answer;
  }
}
