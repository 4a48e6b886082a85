package dev.suvanto.kafka.admin;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.kafka.call.Refusal;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.protocol.Errors;

/** What the calls that change the catalog have in common. */
final class Changes {
  private Changes() {}

  /**
   * Makes a change, or only rehearses it.
   *
   * @param invalid the error for a change that the catalog's rules forbid
   */
  static <T> CompletionStage<T> make(
      boolean validateOnly,
      Supplier<T> rehearse,
      Supplier<CompletionStage<T>> change,
      Errors invalid) {
    return validateOnly
        ? CompletableFuture.completedFuture(check(rehearse, invalid))
        : make(change.get(), invalid);
  }

  static <T> CompletionStage<T> make(CompletionStage<T> change, Errors invalid) {
    return change.exceptionally(
        failure -> {
          throw refusal(Fault.of(failure), invalid);
        });
  }

  static <T> T check(Supplier<T> rehearse, Errors invalid) {
    try {
      return rehearse.get();
    } catch (Fault fault) {
      throw refusal(fault, invalid);
    }
  }

  private static Refusal refusal(Fault fault, Errors invalid) {
    var refusal = Refusal.of(fault);
    return switch (fault.kind()) {
      case INVALID, CONFLICT -> refusal.as(invalid);
      // A client then asks again, of whichever node it is told.
      case UNAVAILABLE, NOT_LEADER, CLOSED -> refusal.as(Errors.NOT_CONTROLLER);
      default -> refusal;
    };
  }

  /** What a request names more than once. */
  static <T> Set<T> repeated(Stream<T> names) {
    var seen = new HashSet<T>();
    return names.filter(name -> !seen.add(name)).collect(Collectors.toSet());
  }

  static <T> void checkOnce(T name, Set<T> repeated) {
    if (repeated.contains(name)) {
      throw new Refusal(Errors.INVALID_REQUEST, "The request names this more than once.");
    }
  }
}
