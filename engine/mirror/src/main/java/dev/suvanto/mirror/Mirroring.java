package dev.suvanto.mirror;

import dev.suvanto.Suvanto;
import dev.suvanto.mirror.run.SupervisedMirror;
import java.util.List;
import java.util.concurrent.CompletionStage;

/**
 * A running {@link Mirror}: one member of the group {@code mirror.NAME}. Run it on several nodes,
 * and one copies while the others stand by. Thread-safe, and no call blocks.
 *
 * <p>A lost source is waited for, without limit unless the mirror runs once. What waiting cannot
 * mend, such as a wrong password or a gap in the source, ends it.
 */
public interface Mirroring {
  /** The mirror that was last started on this engine under each name, by name. */
  static List<Mirroring> on(Suvanto engine) {
    return SupervisedMirror.on(engine);
  }

  /**
   * Every mirror that has run in the cluster, by name, from any node. One that copies on another
   * node is shown as of its last {@code refresh-interval}.
   */
  static CompletionStage<List<MirrorStatus>> list(Suvanto engine) {
    return SupervisedMirror.list(engine);
  }

  /** Completes when it has first reached the source and made its topics, or stands by. */
  CompletionStage<Void> started();

  /**
   * Completes once this instance has durably copied all that a reader of committed records could
   * see at the source at this call, and has then carried the groups over. So a standby waits for
   * its turn. Fails if the mirror ends first.
   */
  CompletionStage<Void> caughtUp();

  MirrorStatus status();

  /** Ends the transaction in hand and leaves the group. Gives {@link #done}. */
  CompletionStage<Void> stop();

  /** Completes when it has ended, and fails with the cause if something ended it. */
  CompletionStage<Void> done();
}
