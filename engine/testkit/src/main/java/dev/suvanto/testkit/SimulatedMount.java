package dev.suvanto.testkit;

import dev.suvanto.persistence.storage.MemoryColdStore;
import dev.suvanto.persistence.storage.MemoryStorage;
import dev.suvanto.testkit.SimulatedFaults.ColdDisk;
import java.util.random.RandomGenerator;

/** A simulated machine's second disk, which holds its cold directory. */
record SimulatedMount(MemoryStorage disk, MemoryColdStore store) {
  static SimulatedMount empty(RandomGenerator random) {
    var disk = new MemoryStorage(random);
    return new SimulatedMount(disk, new MemoryColdStore(disk));
  }

  void become(ColdDisk state) {
    store.mounted(state != ColdDisk.UNMOUNTED);
    disk.capacity(state == ColdDisk.FULL ? disk.usedBytes() : Long.MAX_VALUE);
    disk.failForces(state == ColdDisk.FAILING ? Integer.MAX_VALUE : 0);
  }
}
