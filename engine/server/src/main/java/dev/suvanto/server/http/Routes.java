package dev.suvanto.server.http;

import dev.suvanto.Suvanto;
import dev.suvanto.server.api.AdminCall;
import dev.suvanto.server.api.Call;
import dev.suvanto.server.api.Call.Nothing;
import dev.suvanto.server.api.CursorCalls;
import dev.suvanto.server.api.Json;
import dev.suvanto.server.api.ProducerCalls;
import dev.suvanto.server.endpoint.Daemons;
import dev.suvanto.server.endpoint.ExistingTopic;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.pekko.actor.ActorSystem;

/** What each call of the API does. */
final class Routes {
  /** A call, and what answers it given its subject and body. */
  record Route<Q, A>(Call<Q, A> call, BiFunction<String, Q, CompletionStage<A>> handler) {
    CompletionStage<A> serve(String subject, byte[] body) {
      return handler.apply(subject, Json.readBody(body, call.body()));
    }
  }

  private static final Nothing NOTHING = new Nothing();

  private final List<Route<?, ?>> all = new ArrayList<>();
  private final Supplier<Suvanto> engine;
  private final ActorSystem system;
  private final Leases<Producer> producers;
  private final Leases<Cursor> cursors;

  /** Takes one task at a time from each producer and cursor, so their limits are its own. */
  private final ExecutorService workers =
      Executors.newCachedThreadPool(new Daemons("suvanto-http-worker"));

  Routes(Supplier<Suvanto> engine, ActorSystem system, HttpSettings settings) {
    this.engine = engine;
    this.system = system;
    producers =
        new Leases<>(
            system, "producer", settings.maxProducers(), settings.producerLease(), lost -> {});
    cursors =
        new Leases<>(
            system, "cursor", settings.maxCursors(), settings.cursorLease(), Cursor::abort);
    system.getWhenTerminated().thenRun(workers::shutdown);
    AdminCall.ALL.forEach(this::addAdmin);
    addProducers();
    addCursors();
  }

  List<Route<?, ?>> all() {
    return List.copyOf(all);
  }

  void closeCursors() {
    cursors.revokeAll();
  }

  private <Q, A> void addAdmin(AdminCall<Q, A> admin) {
    add(admin.call(), (subject, body) -> admin.effect().apply(engine.get().admin(), subject, body));
  }

  private void addProducers() {
    add(
        ProducerCalls.OPEN,
        (name, nothing) ->
            find(name)
                .thenCompose(ExistingTopic::forWriting)
                .thenApply(
                    topic ->
                        new ProducerCalls.Opened(
                            producers.add(() -> new Producer(topic, workers)))));
    addQuick(ProducerCalls.CHECK, (id, size) -> producers.renew(id).check(size));
    add(ProducerCalls.SEND, (id, batch) -> producers.renew(id).send(batch));
    addQuick(ProducerCalls.CLOSE, (id, nothing) -> producers.remove(id));
  }

  private void addCursors() {
    add(
        CursorCalls.OPEN_RECORDS,
        (name, query) -> open(name, topic -> RecordPages.open(topic, query, system)));
    add(
        CursorCalls.OPEN_TABLE,
        (name, query) -> open(name, topic -> TablePages.open(topic.table(query), workers)));
    add(CursorCalls.NEXT, (id, progress) -> cursors.renew(id).next(progress.pagesDone()));
    addQuick(CursorCalls.RENEW, (id, nothing) -> cursors.renew(id));
    add(
        CursorCalls.CLOSE,
        (id, progress) ->
            cursors.remove(id).close(progress.pagesDone()).thenApply(left -> NOTHING));
  }

  private CompletionStage<CursorCalls.Opened> open(
      String name, Function<ExistingTopic, Cursor> open) {
    return find(name)
        .thenApply(topic -> cursors.add(() -> open.apply(topic)))
        .thenApply(id -> new CursorCalls.Opened(id, cursors.term().toMillis()));
  }

  private CompletionStage<ExistingTopic> find(String topic) {
    return ExistingTopic.find(engine.get(), topic);
  }

  private <Q> void addQuick(Call<Q, Nothing> call, BiConsumer<String, Q> effect) {
    add(
        call,
        (subject, body) -> {
          effect.accept(subject, body);
          return CompletableFuture.completedStage(NOTHING);
        });
  }

  private <Q, A> void add(Call<Q, A> call, BiFunction<String, Q, CompletionStage<A>> handler) {
    all.add(new Route<>(call, handler));
  }
}
