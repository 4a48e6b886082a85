package dev.suvanto.bench.pipeline;

import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.KTable;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.Windowed;

/** What an operation builds Kafka Streams' topology from. */
record Theirs(StreamsBuilder builder, String leftTopic, String rightTopic, String output) {

  KStream<Long, byte[]> left() {
    return builder.stream(leftTopic, Consumed.with(Serdes.Long(), Serdes.ByteArray()));
  }

  KStream<Long, byte[]> right() {
    return builder.stream(rightTopic);
  }

  KTable<Long, byte[]> leftTable() {
    return builder.table(leftTopic);
  }

  KTable<Long, byte[]> rightTable() {
    return builder.table(rightTopic);
  }

  void bytes(KStream<Long, byte[]> results) {
    results.to(output);
  }

  void numbers(KStream<Long, Long> results) {
    results.to(output, Produced.with(Serdes.Long(), Serdes.Long()));
  }

  /** The keys have the serde that the aggregate gave them. */
  void windows(KTable<Windowed<Long>, Long> results) {
    results.toStream().to(output, Produced.valueSerde(Serdes.Long()));
  }
}
