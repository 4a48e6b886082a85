package dev.suvanto.testkit.history;

import dev.suvanto.Position;
import java.util.concurrent.CompletionStage;

/** One record on its way. The record must carry {@link #id}, so that its readers can name it. */
public final class Write extends Operation {
  Write(History history, long id) {
    super(history, id);
  }

  public void ok(Position position) {
    history.add(at -> new Event.Acknowledged(at, id(), position.partition(), position.offset()));
  }

  /** Ends it as the send ends. The result completes likewise, once that has been recorded. */
  public CompletionStage<Position> follow(CompletionStage<Position> send) {
    return send.whenComplete(
        (position, failure) -> {
          if (failure == null) {
            ok(position);
          } else {
            failed(failure);
          }
        });
  }
}
