package dev.suvanto.actors.transaction;

import dev.suvanto.actors.catalog.NodeSession;
import dev.suvanto.actors.catalog.PartitionId;
import java.util.Optional;
import java.util.OptionalLong;

/** What a coordinator's desk is asked, from any node. */
sealed interface Petition {
  /** A change to one transactional id. An id's changes are made one at a time. */
  sealed interface Change extends Petition {
    String id();
  }

  /** A participant's question, which knows a transaction only by its stamp. */
  sealed interface Question extends Petition {
    ProducerEpoch producer();
  }

  record Register(String id, Terms terms, NodeSession home, OptionalLong previousId, long freshId)
      implements Change {}

  record Enlist(String id, ProducerEpoch producer, Participants participants) implements Change {}

  /** Only a native producer tells its work. */
  record End(String id, ProducerEpoch producer, boolean commit, Optional<Work> work)
      implements Change {}

  record Release(String id, ProducerEpoch producer) implements Change {}

  record Abort(String id) implements Change {}

  /** Whether a transaction may begin in a partition. */
  record Admit(ProducerEpoch producer, PartitionId partition) implements Question {}

  /** What became of a transaction that a partition has open. */
  record Inquire(ProducerEpoch producer, PartitionId partition) implements Question {}

  /** Whether a group will yet be told what became of a transaction. */
  record Await(ProducerEpoch producer, String group) implements Question {}

  record ListOpen() implements Petition {}
}
