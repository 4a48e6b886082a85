package dev.suvanto.actors.transaction;

import dev.suvanto.actors.journal.Rules;
import dev.suvanto.actors.stage.Clock;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;

/** The transaction coordinator, as a journal needs to know it. */
record TransactionRules(Clock clock, int maxIds)
    implements Rules<Order, TransactionEvent, List<Ruling>> {
  @Override
  public TransactionMachine newMachine() {
    return new TransactionMachine(clock, maxIds);
  }

  @Override
  public boolean onlyReads(Order order) {
    return order instanceof Order.Load;
  }

  @Override
  public boolean mustForce(List<Ruling> rulings) {
    return rulings.stream().anyMatch(Ruling::forced);
  }

  @Override
  public void write(TransactionEvent event, DataOutput out) throws IOException {
    TransactionFormat.write(event, out);
  }

  @Override
  public TransactionEvent read(DataInput in) throws IOException {
    return TransactionFormat.read(in);
  }
}
