package dev.suvanto.server.client;

import dev.suvanto.server.api.AdminCall;
import dev.suvanto.server.api.Call;
import dev.suvanto.server.api.CursorCalls;
import dev.suvanto.server.api.EngineCall;
import dev.suvanto.server.api.RecordQuery;
import dev.suvanto.server.api.TableQuery;
import dev.suvanto.server.endpoint.Daemons;
import dev.suvanto.server.endpoint.Endpoint;
import dev.suvanto.server.endpoint.Printing;
import dev.suvanto.server.endpoint.Writing;
import dev.suvanto.server.output.Results;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;

/** An engine behind a server's HTTP API. */
public final class RemoteEndpoint implements Endpoint {
  private final Executor threads = new Daemons("suvanto-client");
  private final Requests requests;

  public RemoteEndpoint(Server server) {
    requests = new Requests(server);
  }

  @Override
  public <Q, A> CompletionStage<A> call(AdminCall<Q, A> call, String subject, Q body) {
    return CompletableFuture.supplyAsync(() -> requests.once(call.call(), subject, body), threads);
  }

  @Override
  public <Q, A> CompletionStage<A> call(EngineCall<Q, A> call, String subject, Q body) {
    return CompletableFuture.supplyAsync(() -> requests.once(call.call(), subject, body), threads);
  }

  @Override
  public CompletionStage<Writing> write(String topic) {
    return CompletableFuture.supplyAsync(
        () -> new RemoteWriting(new RemoteProducer(requests, topic), threads), threads);
  }

  @Override
  public CompletionStage<Printing> printRecords(String topic, RecordQuery query, Results out) {
    return print(CursorCalls.OPEN_RECORDS, topic, query, out);
  }

  @Override
  public CompletionStage<Printing> printTable(String topic, TableQuery query, Results out) {
    return print(CursorCalls.OPEN_TABLE, topic, query, out);
  }

  private <Q> CompletionStage<Printing> print(
      Call<Q, CursorCalls.Opened> open, String topic, Q query, Results out) {
    return CompletableFuture.supplyAsync(
        () -> new RemotePrinting(requests, requests.once(open, topic, query), out, threads),
        threads);
  }

  /** Writing and printing each release their own part of the server. */
  @Override
  public void close() {}
}
