package dev.suvanto.sql;

import dev.suvanto.Launchable;
import dev.suvanto.RefusedException;
import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.engine.Engine;
import dev.suvanto.sql.capture.CapturePlan;
import dev.suvanto.sql.capture.Removal;
import java.util.concurrent.CompletionStage;

/**
 * Keeps a compacted topic equal to a PostgreSQL table: a copy of it, and then each change in the
 * order of the commits. An immutable value, for {@link Suvanto#run}. See {@code docs/capture.md}.
 *
 * <p>A record's key is the row's primary key, and its value the row as a JSON object or, after a
 * delete, a tombstone. Rows are committed with the database's position, so none is lost or repeated
 * when the engine or the database crashes. Of several instances in a cluster one works, and the
 * others stand by.
 *
 * <p>The database keeps its WAL for a capture that is stopped, until it is {@linkplain #remove
 * removed}.
 */
public final class Capture implements Launchable<Connector> {
  private final CapturePlan plan;

  private Capture(CapturePlan plan) {
    this.plan = plan;
  }

  /**
   * A capture of a table into a topic, which is created if it is missing and must have no other
   * writer.
   *
   * @param table {@code name} or {@code schema.name}, spelled as stored and without quotes
   */
  public static Capture of(Database database, String table, String topic) {
    var spec = TopicSpec.of(topic, Codec.utf8(), Codec.utf8()).compacted();
    return new Capture(new CapturePlan(database, table, spec, false));
  }

  /** The partitions that a new topic gets; by default one. */
  public Capture partitions(int count) {
    return with(plan.spec().partitions(count), plan.once());
  }

  /** Ends once the topic has all that was committed at its start. The next run goes on there. */
  public Capture once() {
    return with(plan.spec(), true);
  }

  /** The topic, with keys and values as text. */
  public TopicSpec<String, String> spec() {
    return plan.spec();
  }

  /** Its connector's name is {@code capture-TOPIC}, since a topic can have only one. */
  public String name() {
    return plan.name();
  }

  @Override
  public Connector launch(Suvanto engine) {
    return plan.launch(engine);
  }

  /**
   * Removes the capture into a topic: its slot and publication, its position, and its entry among
   * the connectors. The topic and the table stay. Safe to repeat, also after a failure.
   *
   * <p>Gives whether the database had a slot or a publication of it. Fails with a {@link
   * RefusedException} while the capture runs.
   */
  public static CompletionStage<Boolean> remove(Suvanto engine, Database database, String topic) {
    return Removal.run((Engine) engine, database, topic);
  }

  private Capture with(TopicSpec<String, String> spec, boolean once) {
    return new Capture(new CapturePlan(plan.database(), plan.table(), spec, once));
  }
}
