package dev.suvanto.actors.network;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.actors.fault.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class CallsTest {
  private static final Wire<String> TEXT = Wire.of(Encoder::text, Decoder::text);
  private static final NodeAddress CALLER = Wires.address(1);
  private static final NodeAddress SERVER = Wires.address(2);

  private final Wires wires = new Wires(1);
  private final List<CompletableFuture<String>> open = new ArrayList<>();
  private final Calls<String, String> caller = start(CALLER);

  private Calls<String, String> start(NodeAddress address) {
    var stage = wires.scheduler.newStage();
    var network = wires.network.join(stage, address, List.of(), ConfigFactory.defaultReference());
    var calls = Calls.open(stage, network, Service.GROUPS, TEXT, TEXT, (from, q, a) -> serve(q, a));
    network.start();
    return calls;
  }

  private void serve(String question, CompletableFuture<String> answer) {
    if (question.equals("throw")) {
      throw new Fault(Fault.Kind.FENCED, "No.");
    }
    open.add(answer);
  }

  private static Fault faultOf(CompletableFuture<String> call) {
    assertThat(call).isCompletedExceptionally();
    return call.handle((result, failure) -> Fault.of(failure)).join();
  }

  @Test
  void answersFindTheirQuestionsHoweverLate() {
    start(SERVER);
    var first = caller.call(SERVER, "1");
    var second = caller.call(SERVER, "2");
    var third = caller.call(SERVER, "throw");
    wires.pass(600_000);
    open.get(1).complete("two");
    open.get(0).complete("one");
    wires.pass(0);
    assertThat(first).isCompletedWithValue("one");
    assertThat(second).isCompletedWithValue("two");
    assertThat(faultOf(third)).hasMessage("No.").returns(Fault.Kind.FENCED, Fault::kind);
  }

  @Test
  void cancellingReachesTheServer() {
    start(SERVER);
    caller.call(SERVER, "1").cancel(false);
    wires.pass(0);
    assertThat(open.get(0)).isCancelled();
  }

  @Test
  void aQuestionThatNeverLeftIsRefusedAndNeverArrives() {
    var waited = caller.call(SERVER, "1");
    wires.pass(1800);
    assertThat(faultOf(waited).kind()).isEqualTo(Fault.Kind.UNAVAILABLE);
    assertThat(faultOf(caller.call(SERVER, "2")).kind()).isEqualTo(Fault.Kind.UNAVAILABLE);
    start(SERVER);
    wires.pass(1000);
    assertThat(open).isEmpty();
  }

  @Test
  void aLostLinkLeavesTheOutcomeUnknownAndFreesTheServer() {
    start(SERVER);
    var call = caller.call(SERVER, "1");
    wires.pass(0);
    wires.network.cut(SERVER, CALLER);
    wires.pass(1800);
    assertThat(faultOf(call).kind()).isEqualTo(Fault.Kind.OUTCOME_UNKNOWN);
    assertThat(open.get(0)).isCancelled();
  }

  @Test
  void anAnswerPastTheLimitFailsItsCall() {
    start(SERVER);
    var call = caller.call(SERVER, "1");
    wires.pass(0);
    open.get(0).complete("x".repeat(Channel.MAX_MESSAGE_BYTES));
    wires.pass(0);
    assertThat(faultOf(call)).hasMessageContaining("over the limit");
  }
}
