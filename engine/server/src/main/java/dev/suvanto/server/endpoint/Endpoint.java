package dev.suvanto.server.endpoint;

import dev.suvanto.server.api.AdminCall;
import dev.suvanto.server.api.Call;
import dev.suvanto.server.api.EngineCall;
import dev.suvanto.server.api.RecordQuery;
import dev.suvanto.server.api.TableQuery;
import dev.suvanto.server.output.Results;
import java.util.concurrent.CompletionStage;

/**
 * An engine as commands see it, in this process or behind a server. Results and failures are the
 * same either way. Using a topic that does not exist is refused, and does not create it.
 */
public interface Endpoint extends AutoCloseable {
  <Q, A> CompletionStage<A> call(AdminCall<Q, A> call, String subject, Q body);

  default <A> CompletionStage<A> call(AdminCall<Call.Nothing, A> call, String subject) {
    return call(call, subject, new Call.Nothing());
  }

  default <A> CompletionStage<A> call(AdminCall<Call.Nothing, A> call) {
    return call(call, "");
  }

  <Q, A> CompletionStage<A> call(EngineCall<Q, A> call, String subject, Q body);

  default <A> CompletionStage<A> call(EngineCall<Call.Nothing, A> call, String subject) {
    return call(call, subject, new Call.Nothing());
  }

  CompletionStage<Writing> write(String topic);

  /** Prints records. A group commits only those that {@code out} has flushed. */
  CompletionStage<Printing> printRecords(String topic, RecordQuery query, Results out);

  CompletionStage<Printing> printTable(String topic, TableQuery query, Results out);

  @Override
  void close();
}
