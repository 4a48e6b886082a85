package dev.suvanto.codec.binary;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.suvanto.codec.CodecException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Locale;

/** Stand-ins for the stock serializers that are not safe for stored data. */
final class ExactSerializers {
  private ExactSerializers() {}

  /** The stock one drops the offset, so the hour that repeats in autumn reads an hour early. */
  static final class OfZonedDateTime extends Serializer<ZonedDateTime> {
    @Override
    public void write(Kryo kryo, Output out, ZonedDateTime time) {
      out.writeVarLong(time.toEpochSecond(), false);
      out.writeVarInt(time.getNano(), true);
      out.writeString(time.getZone().getId());
    }

    @Override
    public ZonedDateTime read(Kryo kryo, Input in, Class<? extends ZonedDateTime> type) {
      return Instant.ofEpochSecond(in.readVarLong(false), in.readVarInt(true))
          .atZone(ZoneId.of(in.readString()));
    }
  }

  /** The stock one drops the script and the extensions. */
  static final class OfLocale extends Serializer<Locale> {
    @Override
    public void write(Kryo kryo, Output out, Locale locale) {
      String tag = locale.toLanguageTag();
      if (!Locale.forLanguageTag(tag).equals(locale)) {
        throw new CodecException(
            "The locale '%s' is not a valid language tag, and would read back as '%s'."
                .formatted(locale, tag));
      }
      out.writeString(tag);
    }

    @Override
    public Locale read(Kryo kryo, Input in, Class<? extends Locale> type) {
      return Locale.forLanguageTag(in.readString());
    }
  }

  /** The stock one allocates whatever length the data claims. The bytes are the same. */
  static final class OfBooleans extends Serializer<boolean[]> {
    @Override
    public void write(Kryo kryo, Output out, boolean[] flags) {
      out.writeVarInt(flags.length + 1, true);
      out.writeBooleans(flags, 0, flags.length);
    }

    @Override
    public boolean[] read(Kryo kryo, Input in, Class<? extends boolean[]> type) {
      return in.readBooleans(in.readVarInt(true) - 1);
    }
  }
}
