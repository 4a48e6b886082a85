package dev.suvanto.engine.table;

import java.util.function.Supplier;
import org.apache.pekko.stream.Attributes;
import org.apache.pekko.stream.Outlet;
import org.apache.pekko.stream.SourceShape;
import org.apache.pekko.stream.stage.AbstractOutHandler;
import org.apache.pekko.stream.stage.GraphStage;
import org.apache.pekko.stream.stage.GraphStageLogic;

/** A backlog as a stream. It subscribes before {@code run} returns, so no later write is missed. */
final class ChangeSource extends GraphStage<SourceShape<RawChange>> {
  private final Outlet<RawChange> out = Outlet.create("table.changes");
  private final SourceShape<RawChange> shape = SourceShape.of(out);
  private final Supplier<Backlog> subscribe;

  ChangeSource(Supplier<Backlog> subscribe) {
    this.subscribe = subscribe;
  }

  @Override
  public SourceShape<RawChange> shape() {
    return shape;
  }

  @Override
  public GraphStageLogic createLogic(Attributes attributes) {
    return new Logic(subscribe.get());
  }

  private final class Logic extends GraphStageLogic {
    private final Backlog backlog;

    Logic(Backlog backlog) {
      super(shape);
      this.backlog = backlog;
      setHandler(
          out,
          new AbstractOutHandler() {
            @Override
            public void onPull() {
              pushNext();
            }
          });
    }

    @Override
    public void postStop() {
      backlog.discard();
    }

    private void pushNext() {
      boolean ended = backlog.ended().isDone();
      var change = backlog.poll();
      if (change != null) {
        push(out, change);
      } else if (ended) {
        backlog.failure().ifPresentOrElse(this::failStage, this::completeStage);
      } else {
        var more = this.<Backlog>createAsyncCallback(same -> pushNext());
        backlog.whenMore(() -> more.invoke(backlog));
      }
    }
  }
}
