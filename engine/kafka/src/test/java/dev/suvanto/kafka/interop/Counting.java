package dev.suvanto.kafka.interop;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceConnector;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;

/** A connector that writes the numbers up to {@code last}, going on from its stored offset. */
public final class Counting extends SourceConnector {
  private static final Map<String, String> SOURCE = Map.of("source", "numbers");

  private Map<String, String> settings;

  @Override
  public String version() {
    return "1";
  }

  @Override
  public ConfigDef config() {
    return new ConfigDef();
  }

  @Override
  public void start(Map<String, String> given) {
    settings = given;
  }

  @Override
  public Class<? extends Task> taskClass() {
    return Counter.class;
  }

  @Override
  public List<Map<String, String>> taskConfigs(int most) {
    return List.of(settings);
  }

  @Override
  public void stop() {}

  public static final class Counter extends SourceTask {
    private static final long IDLE_MS = 50;

    private long written;
    private long last;

    @Override
    public String version() {
      return "1";
    }

    @Override
    public void start(Map<String, String> settings) {
      var stored = context.offsetStorageReader().offset(SOURCE);
      written = stored == null ? 0 : (Long) stored.get("written");
      last = Long.parseLong(settings.get("last"));
    }

    /** Connect calls this without a pause, and expects it to block while there is nothing. */
    @Override
    public List<SourceRecord> poll() throws InterruptedException {
      var records = new ArrayList<SourceRecord>();
      while (written < last) {
        written++;
        records.add(
            new SourceRecord(
                SOURCE, Map.of("written", written), "numbers", Schema.STRING_SCHEMA, "" + written));
      }
      if (records.isEmpty()) {
        Thread.sleep(IDLE_MS);
      }
      return records;
    }

    @Override
    public void stop() {}
  }
}
