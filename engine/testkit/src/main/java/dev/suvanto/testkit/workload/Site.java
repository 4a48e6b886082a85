package dev.suvanto.testkit.workload;

import java.util.List;

/** The machines that a run takes place on. */
interface Site {
  /** Those that there are now. Clients and incidents are dealt out among them. */
  List<? extends Host> hosts();

  /** Looks after the machines as an operator would, ten times a second. */
  void tend();

  /** Ends every fault, and returns when every engine serves. */
  void heal();

  /** Checks what the clients cannot see, once they have fallen quiet. */
  void verify();
}
