package dev.suvanto.mirror.copy;

import static java.util.Objects.requireNonNull;

import dev.suvanto.codec.binary.ShapeTransfer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.config.ConfigResource;

/** The Kryo shapes that gathered values name and the catalog lacks. They go ahead of the values. */
final class MissingShapes {
  private final Source source;
  private final Target target;
  private final Map<Long, ConfigResource> missing = new LinkedHashMap<>();

  MissingShapes(Source source, Target target) {
    this.source = source;
    this.target = target;
  }

  void note(List<ConsumerRecord<byte[], byte[]>> records) {
    var state = target.catalog().state();
    long last = ShapeTransfer.NONE;
    for (var record : records) {
      long hash = ShapeTransfer.hashIn(record.value());
      if (hash != last && hash != ShapeTransfer.NONE && state.shape(hash).isEmpty()) {
        var name = ShapeTransfer.resource(record.topic(), hash);
        missing.put(hash, new ConfigResource(ConfigResource.Type.TOPIC, name));
      }
      last = hash;
    }
  }

  /** Bytes that only look like a Kryo value have no shape at the source either. */
  void bring() {
    var hashes = List.copyOf(missing.keySet());
    for (int from = 0; from < hashes.size(); from += ShapeTransfer.MAX_ASKED) {
      var asked = new HashMap<ConfigResource, Long>();
      for (var hash :
          hashes.subList(from, Math.min(hashes.size(), from + ShapeTransfer.MAX_ASKED))) {
        asked.put(missing.remove(hash), hash);
      }
      var answers = source.await(source.admin.describeConfigs(asked.keySet()).all());
      asked.forEach(
          (resource, hash) -> {
            var parts = new HashMap<String, String>();
            for (ConfigEntry entry : requireNonNull(answers.get(resource)).entries()) {
              parts.put(entry.name(), entry.value());
            }
            ShapeTransfer.join(hash, parts)
                .ifPresent(text -> target.await(target.catalog().registerShape(hash, text)));
          });
    }
  }
}
