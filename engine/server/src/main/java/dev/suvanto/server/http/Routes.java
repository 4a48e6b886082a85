package dev.suvanto.server.http;

import dev.suvanto.Suvanto;
import dev.suvanto.Topic;
import dev.suvanto.admin.Admin;
import dev.suvanto.server.api.AccessCalls;
import dev.suvanto.server.api.AdminCall;
import dev.suvanto.server.api.BackupCalls;
import dev.suvanto.server.api.Call;
import dev.suvanto.server.api.Call.Nothing;
import dev.suvanto.server.api.ConnectorCalls;
import dev.suvanto.server.api.Content;
import dev.suvanto.server.api.ContentCall;
import dev.suvanto.server.api.CursorCalls;
import dev.suvanto.server.api.EngineCall;
import dev.suvanto.server.api.Json;
import dev.suvanto.server.api.MetricsCalls;
import dev.suvanto.server.api.MirrorCalls;
import dev.suvanto.server.api.Need;
import dev.suvanto.server.api.PipelineCalls;
import dev.suvanto.server.api.ProducerCalls;
import dev.suvanto.server.api.RecordCalls;
import dev.suvanto.server.api.SendCalls;
import dev.suvanto.server.api.TableCalls;
import dev.suvanto.server.api.TableQuery;
import dev.suvanto.server.browse.Browsing;
import dev.suvanto.server.console.ConsoleCalls;
import dev.suvanto.server.endpoint.Daemons;
import dev.suvanto.server.endpoint.ExistingTopic;
import dev.suvanto.server.openapi.OpenApi;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.pekko.actor.ActorSystem;
import org.jspecify.annotations.Nullable;

/** What each call of the API does. */
final class Routes {
  private static final Nothing NOTHING = new Nothing();

  private final List<Route<?, ?>> all = new ArrayList<>();
  private final Supplier<Suvanto> engine;
  private final ActorSystem system;
  private final Leases<Producer> producers;
  private final Leases<Cursor> cursors;
  private final Browsing browsing;
  private byte @Nullable [] document;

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
    browsing = new Browsing(system, workers, settings.browse());
    system.getWhenTerminated().thenRunAsync(workers::shutdown, Runnable::run);
    AdminCall.ALL.forEach(this::addAdmin);
    add(
        AdminCall.LIST_GROUPS.call(),
        visit ->
            admin()
                .describeGroups()
                .thenApply(all -> AdminCall.Groups.visibleTo(visit.caller(), all)));
    AccessCalls.ALL.forEach(this::addAdmin);
    ConnectorCalls.ALL.forEach(this::addEngineCall);
    MirrorCalls.ALL.forEach(this::addEngineCall);
    new BackupCalls(settings.backups(), workers).all().forEach(this::addEngineCall);
    ConsoleCalls.ALL.forEach(this::addContent);
    MetricsCalls.ALL.forEach(this::addContent);
    add(MetricsCalls.TOTALS, visit -> MetricsCalls.totals(engine.get(), visit.caller()));
    PipelineCalls.ALL.forEach(this::addEngineCall);
    addSends();
    addReads();
    addContent(
        ContentCall.get(
            "/v1/openapi.json",
            "Gives this document.",
            Json.MEDIA_TYPE,
            Need.noLogin(),
            (unused, caller, none) ->
                CompletableFuture.supplyAsync(this::document, system.dispatcher())));
    addProducers();
    addCursors();
  }

  List<Route<?, ?>> all() {
    return List.copyOf(all);
  }

  void closeCursors() {
    cursors.revokeAll();
    browsing.release();
  }

  private synchronized Content document() {
    if (document == null) {
      var openApi = new OpenApi();
      all.forEach(route -> openApi.add(route.call(), route.mediaType()));
      document = openApi.finish();
    }
    return Content.of(Json.MEDIA_TYPE, document);
  }

  private <Q, A> void addEngineCall(EngineCall<Q, A> call) {
    add(
        call.call(),
        visit ->
            call.effect()
                .apply(engine.get(), visit.subject(), visit.body())
                .thenApply(answer -> call.visible().apply(visit.caller(), answer)));
  }

  private void addContent(ContentCall content) {
    all.add(
        new Route<>(
            content.call(),
            content.mediaType(),
            visit -> content.effect().apply(engine, visit.caller(), visit.subject())));
  }

  private <Q, A> void addAdmin(AdminCall<Q, A> admin) {
    add(
        admin.call(),
        visit ->
            admin
                .effect()
                .apply(admin(), visit.subject(), visit.body())
                .thenApply(answer -> admin.visible().apply(visit.caller(), answer)));
  }

  /** Handlers that block every thread are just what an operator comes to ask about. */
  private Admin admin() {
    return engine.get().admin().completingOn(system.dispatcher());
  }

  private void addSends() {
    add(
        SendCalls.SEND,
        visit -> {
          var record = visit.body().toOutgoing();
          return forWriting(visit).thenCompose(topic -> topic.send(record));
        });
    add(
        SendCalls.SEND_ALL,
        visit -> {
          var records =
              visit.body().records().stream().map(SendCalls.NewRecord::toOutgoing).toList();
          return forWriting(visit)
              .thenCompose(topic -> topic.sendAll(records))
              .thenApply(SendCalls.Positions::new);
        });
  }

  private void addReads() {
    addEngineCall(new EngineCall<>(RecordCalls.PAGE, browsing::records));
    addEngineCall(new EngineCall<>(TableCalls.ROW, browsing::row));
    addEngineCall(new EngineCall<>(TableCalls.ROWS, browsing::rows));
    addEngineCall(new EngineCall<>(PipelineCalls.STORE, browsing::store));
    all.add(
        new Route<>(
            RecordCalls.TAIL,
            Route.EVENTS,
            visit ->
                browsing.tail(
                    engine.get(),
                    visit.subject(),
                    visit.body(),
                    () -> visit.check(visit.caller()))));
  }

  private CompletionStage<Topic<byte[], byte[]>> forWriting(Visit<?> visit) {
    return find(visit.subject()).thenCompose(ExistingTopic::forWriting);
  }

  private void addProducers() {
    add(
        ProducerCalls.OPEN,
        visit ->
            forWriting(visit)
                .thenApply(
                    topic ->
                        new ProducerCalls.Opened(
                            producers.add(visit, () -> new Producer(topic, workers)))));
    addQuick(ProducerCalls.CHECK, visit -> producers.renew(visit).check(visit.body()));
    add(ProducerCalls.SEND, visit -> producers.renew(visit).send(visit.body()));
    addQuick(ProducerCalls.CLOSE, producers::remove);
  }

  private void addCursors() {
    add(
        CursorCalls.OPEN_RECORDS,
        visit -> open(visit, topic -> RecordPages.open(topic, visit.body(), system)));
    add(CursorCalls.OPEN_TABLE, this::openTable);
    all.add(
        new Route<>(
            CursorCalls.NEXT,
            Route.JSON_LINES,
            visit -> cursors.renew(visit).next(visit.body().pagesDone())));
    addQuick(CursorCalls.RENEW, cursors::renew);
    add(
        CursorCalls.CLOSE,
        visit -> cursors.remove(visit).close(visit.body().pagesDone()).thenApply(left -> NOTHING));
  }

  private CompletionStage<CursorCalls.Opened> openTable(Visit<TableQuery> visit) {
    var over = new CompletableFuture<Void>();
    Function<ExistingTopic, Cursor> pages =
        topic -> {
          var cursor = TablePages.open(topic.table(visit.body()), workers);
          cursor.closing().thenRun(() -> over.complete(null));
          return cursor;
        };
    return browsing
        .reserve(engine.get(), visit.subject(), visit.body(), over)
        .thenCompose(reserved -> open(visit, pages))
        .whenComplete(
            (opened, failure) -> {
              if (failure != null) {
                over.complete(null);
              }
            });
  }

  private CompletionStage<CursorCalls.Opened> open(
      Visit<?> visit, Function<ExistingTopic, Cursor> open) {
    return find(visit.subject())
        .thenApply(topic -> cursors.add(visit, () -> open.apply(topic)))
        .thenApply(id -> new CursorCalls.Opened(id, cursors.term().toMillis()));
  }

  private CompletionStage<ExistingTopic> find(String topic) {
    return ExistingTopic.find(engine.get(), topic);
  }

  private <Q> void addQuick(Call<Q, Nothing> call, Consumer<Visit<Q>> effect) {
    add(
        call,
        visit -> {
          effect.accept(visit);
          return CompletableFuture.completedStage(NOTHING);
        });
  }

  private <Q, A> void add(Call<Q, A> call, Function<Visit<Q>, CompletionStage<A>> handler) {
    all.add(new Route<>(call, Json.MEDIA_TYPE, handler));
  }
}
