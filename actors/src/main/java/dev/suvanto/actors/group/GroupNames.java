package dev.suvanto.actors.group;

import dev.suvanto.actors.fault.Fault;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** What groups and members may be called, and how much they may ask for. */
final class GroupNames {
  static final int MAX_LENGTH = 249;
  static final int MAX_TOPICS = 10_000;

  private static final int MAX_WARM_TASKS = 100_000;
  private static final int MAX_SHOWN = 60;
  private static final Pattern GROUP = Pattern.compile("[A-Za-z0-9._-]{1," + MAX_LENGTH + "}");
  private static final Pattern LABEL = Pattern.compile("\\P{Cc}{1," + MAX_LENGTH + "}");

  private static final Pattern ANY_GROUP = Pattern.compile("\\P{Cc}{1,1024}");

  private GroupNames() {}

  /** Kafka's clients may call a group almost anything, and it must be possible to administer it. */
  static Optional<Fault> check(String group) {
    return ANY_GROUP.matcher(group).matches() ? Optional.empty() : checkNative(group);
  }

  static Optional<Fault> checkNative(String group) {
    return GROUP.matcher(group).matches()
        ? Optional.empty()
        : invalid(
            "The group name '%s' cannot be used. Use 1 to %d ASCII letters, digits, '.', '_' and '-'."
                .formatted(shown(group), MAX_LENGTH));
  }

  static Optional<Fault> check(String group, MemberSpec spec) {
    return checkNative(group)
        .or(
            () ->
                flaw(spec)
                    .flatMap(
                        flaw ->
                            invalid(
                                "Member '%s' cannot join group '%s': %s."
                                    .formatted(shown(spec.name()), group, flaw))));
  }

  private static Optional<String> flaw(MemberSpec spec) {
    if (!LABEL.matcher(spec.name()).matches()) {
      return Optional.of("its name must have 1 to " + MAX_LENGTH + " printable characters");
    }
    if (spec.topics().isEmpty() || spec.topics().size() > MAX_TOPICS) {
      return Optional.of("it must read 1 to " + MAX_TOPICS + " topics");
    }
    if (spec.tasks().isPresent() && !isSound(spec.tasks().get(), spec.topics())) {
      return Optional.of(
          "each set of tasks needs a printable name and topics that no other has, and 0 or more standbys; and at most "
              + MAX_WARM_TASKS
              + " tasks can be warm");
    }
    if (spec.deadline().isNegative() || spec.deadline().isZero()) {
      return Optional.of("its deadline must be longer than zero");
    }
    return spec.topics().stream()
        .filter(topic -> !GROUP.matcher(topic).matches())
        .findFirst()
        .map(topic -> "no topic can be called '" + shown(topic) + "'");
  }

  private static boolean isSound(TaskSpec tasks, Set<String> topics) {
    var names = new HashSet<String>();
    for (var set : tasks.sets()) {
      if (!LABEL.matcher(set.name()).matches()
          || !names.add(set.name())
          || set.topics().isEmpty()
          || set.standbys() < 0) {
        return false;
      }
    }
    var listed = tasks.topics();
    return listed.size() == topics.size()
        && topics.equals(new HashSet<>(listed))
        && tasks.warm().size() <= MAX_WARM_TASKS
        && tasks.warm().stream().allMatch(task -> LABEL.matcher(task.set()).matches());
  }

  private static String shown(String name) {
    var start = name.length() > MAX_SHOWN ? name.substring(0, MAX_SHOWN) + "..." : name;
    return start.replaceAll("\\p{Cc}", "?");
  }

  private static Optional<Fault> invalid(String message) {
    return Optional.of(new Fault(Fault.Kind.INVALID, message));
  }
}
