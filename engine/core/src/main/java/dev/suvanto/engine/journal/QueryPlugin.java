package dev.suvanto.engine.journal;

import com.typesafe.config.Config;
import org.apache.pekko.actor.ExtendedActorSystem;
import org.apache.pekko.persistence.Persistence;
import org.apache.pekko.persistence.query.ReadJournalProvider;

/** {@code suvanto.query}. */
final class QueryPlugin implements ReadJournalProvider {
  private final JavaQueries java;
  private final ScalaQueries scala;

  QueryPlugin(ExtendedActorSystem system, Config config) {
    java = new JavaQueries(system, config.getString("write-plugin"));
    scala = new ScalaQueries(java, Persistence.get(system));
  }

  @Override
  public JavaQueries javadslReadJournal() {
    return java;
  }

  @Override
  public ScalaQueries scaladslReadJournal() {
    return scala;
  }
}
