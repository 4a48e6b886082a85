package dev.suvanto.actors.journal;

import dev.suvanto.actors.stage.Ref;
import java.util.List;

/** Runs the lives of coordinators. */
interface Carrier {
  /** Recovers a life. It is given one round at a time, the first of them at once. */
  <C, E, R> Ref<List<C>> start(Life<C, E, R> life);
}
