package dev.suvanto.engine.consumer;

import dev.suvanto.Position;
import dev.suvanto.ReadFailedException;
import java.util.List;
import java.util.function.Supplier;

/**
 * One failed attempt at an entry, or at a batch of them.
 *
 * @param position of the first entry
 * @param attempt counted from 1
 * @param letters copies the failed records as they are stored
 */
record Failure(
    Position position,
    int entries,
    ReadFailedException.Reason reason,
    Throwable cause,
    int attempt,
    Supplier<List<DeadLetter>> letters) {}
