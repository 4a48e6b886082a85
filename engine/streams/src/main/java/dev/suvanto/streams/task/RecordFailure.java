package dev.suvanto.streams.task;

/** A lane's next record could not be decoded or processed. The lane still stands before it. */
final class RecordFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  final transient Lane lane;
  final boolean undecodable;
  final boolean hadEffect;
  final Throwable reason;

  RecordFailure(Lane lane, Throwable reason, boolean undecodable, boolean hadEffect) {
    super(null, reason, false, false);
    this.lane = lane;
    this.reason = reason;
    this.undecodable = undecodable;
    this.hadEffect = hadEffect;
  }
}
