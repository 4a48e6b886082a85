package dev.suvanto.engine.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.RefusedException;
import dev.suvanto.SimulatedEngine;
import dev.suvanto.access.Access;
import dev.suvanto.access.Caller;
import dev.suvanto.access.Operation;
import dev.suvanto.access.Resource;
import dev.suvanto.access.Rule;
import dev.suvanto.actors.fault.Fault;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AccessTest {
  private static final InetAddress HERE = InetAddress.getLoopbackAddress();
  private static final Resource ORDERS = Resource.topic("orders");

  private final SimulatedEngine kit =
      new SimulatedEngine(
          1, 0, "suvanto.access { authentication = on, superusers = [\"User:root\"] }");

  private Access access() {
    return kit.engine().admin().access();
  }

  private Caller user(String name) {
    kit.await(access().putUser(name, "pässword"));
    return kit.await(access().signIn(name, "pässword", HERE));
  }

  private void add(Rule... rules) {
    kit.await(access().addRules(List.of(rules)));
  }

  private String refusal(CompletionStage<?> call, RefusedException.Reason reason) {
    var failure =
        kit.await(call.handle((result, thrown) -> Optional.ofNullable(thrown))).orElseThrow();
    var refused = (RefusedException) Fault.unwrap(failure);
    assertThat(refused.reason()).isEqualTo(reason);
    return refused.getMessage();
  }

  @Test
  void nothingIsAllowedUntilARuleSaysSoAndABanWins() {
    var ada = user("ada");
    assertThat(ada.may(Operation.READ, ORDERS)).isFalse();
    assertThat(access().recognize(Optional.empty(), HERE)).isEmpty();

    add(Rule.allow("ada", Operation.READ, Resource.topic("ord")).asPrefix());
    assertThat(Stream.of(Operation.values()).filter(operation -> ada.may(operation, ORDERS)))
        .containsExactly(Operation.READ, Operation.DESCRIBE);
    assertThat(ada.may(Operation.READ, Resource.group("orders"))).isFalse();

    add(Rule.deny(Rule.ANY, Operation.READ, Resource.topic(Rule.ANY)));
    assertThat(ada.may(Operation.READ, ORDERS)).isFalse();
    assertThat(ada.may(Operation.DESCRIBE, ORDERS)).isTrue();
    assertThat(user("root").may(Operation.READ, ORDERS)).isTrue();
  }

  @Test
  void withoutAuthenticationOnlyBansCount() {
    var open = new SimulatedEngine(1);
    var access = open.engine().admin().access();
    open.await(access.addRules(List.of(Rule.deny(Caller.ANONYMOUS, Operation.DELETE, ORDERS))));

    var anyone = access.recognize(Optional.empty(), HERE).orElseThrow();

    assertThat(anyone.may(Operation.WRITE, ORDERS)).isTrue();
    assertThat(anyone.may(Operation.DELETE, ORDERS)).isFalse();
  }

  @Test
  void aWrongNameAndAWrongPasswordAreRefusedAlike() {
    user("ada");
    var reason = RefusedException.Reason.UNAUTHENTICATED;
    assertThat(refusal(access().signIn("ada", "guess", HERE), reason))
        .isEqualTo(refusal(access().signIn("bob", "pässword", HERE), reason))
        .isEqualTo(refusal(access().signIn("ada", "", HERE), reason))
        .doesNotContain("guess");
  }

  @Test
  void aNewPasswordOrADeletionEndsASession() {
    add(Rule.allow(Rule.ANY, Operation.ALL, ORDERS));
    var ada = user("ada");
    var bob = user("bob");
    assertThat(ada.may(Operation.WRITE, ORDERS)).isTrue();

    kit.await(access().putUser("ada", "another"));
    kit.await(access().deleteUser("bob"));

    assertThat(ada.may(Operation.WRITE, ORDERS)).isFalse();
    assertThat(bob.isSignedIn()).isFalse();
    refusal(access().signIn("ada", "pässword", HERE), RefusedException.Reason.UNAUTHENTICATED);
    refusal(access().deleteUser("bob"), RefusedException.Reason.NOT_FOUND);
  }

  @Test
  void usersAndRulesOutliveARestartInOneSpelling() {
    user("ada");
    add(Rule.allow("User:CN=shop, O=Acme", Operation.READ, ORDERS).from("::1"));

    kit.restart();

    var stored = Rule.allow("CN=shop,O=Acme", Operation.READ, ORDERS).from("0:0:0:0:0:0:0:1");
    assertThat(kit.await(access().listRules())).containsExactly(stored);
    assertThat(kit.await(access().listUsers())).containsExactly("ada");
    assertThat(kit.await(access().signIn("ada", "pässword", HERE)).principal()).isEqualTo("ada");
    assertThat(kit.await(access().removeRules(List.of(stored, stored.asPrefix()))))
        .containsExactly(stored);
    assertThat(kit.await(access().listRules())).isEmpty();
  }

  @Test
  void equalPasswordsAreStoredDifferentlyAndNeverAsTheyAre() {
    user("ada");
    user("bob");
    assertThat(kit.context().node().catalog().state().documents().under("user/").values())
        .hasSize(2)
        .doesNotHaveDuplicates()
        .noneMatch(stored -> stored.contains("ssword"));
  }

  @Test
  void aRuleThatCouldMatchNothingIsRefusedWithItsCompany() {
    var good = Rule.allow("ada", Operation.READ, ORDERS);
    for (var bad :
        List.of(
            good.from("localhost"),
            good.from("1:2:3"),
            Rule.deny("ada", Operation.READ, Resource.topic("secret*")),
            Rule.deny("ada", Operation.READ, Resource.group("secret*")).asPrefix(),
            Rule.deny("ada\nbob", Operation.READ, ORDERS),
            Rule.deny("=", Operation.READ, ORDERS),
            Rule.deny("ada", Operation.READ, Resource.topic("")),
            Rule.deny("ada", Operation.ALTER, new Resource(Resource.Kind.CLUSTER, "mine")))) {
      assertThat(refusal(access().addRules(List.of(good, bad)), RefusedException.Reason.INVALID))
          .contains("Nothing was changed");
    }
    assertThat(kit.await(access().listRules())).isEmpty();
  }

  @Test
  void noUserCanPassForACertificateOrForEveryone() {
    for (var name : List.of("CN=shop", "*", "ANONYMOUS", "a:b", "")) {
      refusal(access().putUser(name, "password"), RefusedException.Reason.INVALID);
    }
  }

  @Test
  void theIndexAgreesWithReadingEveryRule() {
    var random = new Random(1);
    var names = List.of("a", "ab", "abc", "b", Rule.ANY);
    var operations = List.of(Operation.READ, Operation.WRITE, Operation.ALL);
    for (int round = 0; round < 500; round++) {
      var rules = new ArrayList<Rule>();
      for (int count = random.nextInt(6); count > 0; count--) {
        String name = names.get(random.nextInt(names.size()));
        rules.add(
            new Rule(
                random.nextInt(3) == 0 ? Rule.Effect.DENY : Rule.Effect.ALLOW,
                List.of("ada", "bob", Rule.ANY).get(random.nextInt(3)),
                operations.get(random.nextInt(3)),
                Resource.topic(name),
                !name.equals(Rule.ANY) && random.nextBoolean(),
                List.of("here", "there", Rule.ANY).get(random.nextInt(3))));
      }
      var policy = new Policy(rules, false);
      var topics = List.of("a", "ab", "abc", "abcd", "abx", "ax", "b", "bx", "x");
      assertThat(
              topics.stream()
                  .filter(
                      topic ->
                          policy.allows("ada", "here", Operation.WRITE, Resource.topic(topic))))
          .as("%s", rules)
          .containsExactlyElementsOf(
              topics.stream().filter(topic -> adaMayWrite(rules, topic)).toList());
      assertThat(policy.allowsAny("ada", "here", Operation.WRITE, Resource.Kind.TOPIC))
          .as("%s", rules)
          .isEqualTo(topics.stream().anyMatch(topic -> adaMayWrite(rules, topic)));
    }
  }

  private static boolean adaMayWrite(List<Rule> rules, String topic) {
    return rules.stream()
        .filter(rule -> !rule.principal().equals("bob") && !rule.host().equals("there"))
        .filter(rule -> rule.operation() != Operation.READ)
        .filter(
            rule ->
                topic.matches(
                    rule.resource().name().replace("*", ".*") + (rule.prefix() ? ".*" : "")))
        .map(Rule::effect)
        .collect(Collectors.toSet())
        .equals(Set.of(Rule.Effect.ALLOW));
  }
}
