package dev.suvanto.engine.producer;

import dev.suvanto.SuvantoException;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.persistence.batch.Origin;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * In whose name a writer writes.
 *
 * @param firstOrigin gives the producer id and epoch, once a partition may be written to
 * @param transactional a transaction cannot start afresh in a new epoch, so its writer ends with
 *     its first failure. It has a time-out of its own, in place of the delivery time-out.
 * @param onFailure called with the writer's lock held
 */
record Author(
    Function<PartitionId, CompletionStage<Origin>> firstOrigin,
    boolean transactional,
    Consumer<SuvantoException> onFailure) {}
