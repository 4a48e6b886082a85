package dev.suvanto.actors.journal;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.stage.Address;
import java.io.IOException;

/**
 * A coordinator from one recovery to its first failure.
 *
 * @param decided told each round's result once it is durable
 * @param ended told why the life is over, at least once; the first word is the one that counts
 */
record Life<C, E, R>(
    String name, Rules<C, E, R> rules, Journal journal, Address<R> decided, Address<Fault> ended) {

  Ledger<C, E, R> newLedger() {
    return new Ledger<>(rules);
  }

  Ledger<C, E, R> catchUp(Ledger<C, E, R> ledger, Entry entry) {
    try {
      ledger.catchUp(entry);
      return ledger;
    } catch (IOException e) {
      var fault = journal.damaged(e);
      ended.tell(fault);
      throw fault;
    }
  }
}
