package dev.suvanto.kafka;

import java.nio.ByteBuffer;
import java.util.TreeMap;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.types.Schema;
import org.apache.kafka.common.protocol.types.Struct;
import org.apache.kafka.common.protocol.types.TaggedFields;
import org.apache.kafka.common.protocol.types.Type;
import org.apache.kafka.common.record.internal.MemoryRecords;

/** A well-formed request for any version of any call, made from its schema alone. */
final class Specimens {
  private Specimens() {}

  /** Every list has one entry, and every text is the name. */
  static ApiMessage of(ApiKeys key, int version, String name) {
    var struct = struct(key.messageType.requestSchemas()[version], name);
    var bytes = ByteBuffer.allocate(struct.sizeOf());
    struct.writeTo(bytes);
    var request = key.messageType.newRequest();
    request.read(new ByteBufferAccessor(bytes.flip()), (short) version);
    return request;
  }

  private static Struct struct(Schema schema, String name) {
    var struct = new Struct(schema);
    for (var field : schema.fields()) {
      struct.set(field, value(field.def.name, field.def.type, name));
    }
    return struct;
  }

  private static Object value(String field, Type type, String name) {
    if (type instanceof Schema schema) {
      return struct(schema, name);
    } else if (type instanceof TaggedFields) {
      return new TreeMap<Integer, Object>();
    } else if (type.isArray()) {
      return new Object[] {value(field, type.arrayElementType().orElseThrow(), name)};
    }
    int number =
        switch (field) {
          case "acks", "num_partitions" -> 1;
          case "resource_type", "resource_type_filter" -> 2;
          case "resource_pattern_type", "pattern_type_filter", "operation", "permission_type" -> 3;
          default -> 0;
        };
    var kind = type.toString();
    return switch (kind.substring(kind.lastIndexOf('_') + 1)) {
      case "BOOLEAN" -> false;
      case "INT8" -> Byte.valueOf((byte) number);
      case "INT16" -> Short.valueOf((short) number);
      case "INT32" -> Integer.valueOf(number);
      case "INT64" -> Long.valueOf(number);
      case "UUID" -> Uuid.ZERO_UUID;
      case "STRING" -> name;
      case "BYTES" -> ByteBuffer.allocate(1);
      case "RECORDS" -> MemoryRecords.readableRecords(ByteBuffer.wrap(Requests.batchOf(10)));
      default -> throw new IllegalArgumentException(field + " has type " + kind);
    };
  }
}
