package dev.suvanto.streams.topology;

/**
 * One step of one task. It is made anew whenever the task starts or rolls back to its last commit,
 * so all that must last belongs in a store. One thread calls it at a time, and any call but {@link
 * #close} may emit.
 *
 * <p>The task calls {@link #watermark}, {@link #flush} and {@link #end} on upstream operators
 * first. Operators forward none of them.
 */
public interface Operator {
  /** Where the records of an input go. Asked once for each of the step's inputs. */
  Flow<?, ?> input(int index);

  /**
   * The least event time over this operator's inputs has risen; no grace is taken off. It is called
   * after the record that raised it. A new operator finds the restored value in its context.
   */
  default void watermark(long watermarkMs) {}

  /** A commit follows: emit what was gathered for it, and put all that must last in stores. */
  default void flush() {}

  /**
   * A bounded run has reached its end: close and emit all that is open. {@link #flush} follows.
   *
   * @return the watermark that would have closed all of it. The operator stands there from now on,
   *     so that a later run finds records for those windows late.
   */
  default long end(long watermarkMs) {
    return watermarkMs;
  }

  /** The task stops or rolls back. */
  default void close() {}

  /** An operator that emits records later than it gets them, as windows and combiners do. */
  interface Holding extends Operator {
    /**
     * No record that it holds now will be emitted with an earlier timestamp than this; {@code
     * Long.MAX_VALUE} if it holds none. The watermark downstream waits there. Asked after every
     * watermark and flush, so it must be cheap.
     */
    long heldMs();
  }

  /** An operator with nothing but a function for all its inputs. Time passes it at no cost. */
  record Stateless(Flow<?, ?> flow) implements Operator {
    @Override
    public Flow<?, ?> input(int index) {
      return flow;
    }
  }
}
