package dev.suvanto.codec.binary;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.suvanto.codec.CodecException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Date;
import java.util.Locale;

/** Stand-ins for the stock serializers that lose something or need a {@code Kryo}. */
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

  /** The stock one looks for {@code java.sql} subclasses, which a JVM need not have. */
  @SuppressWarnings("JavaUtilDate") // Users' classes have such fields.
  static final class OfDate extends Serializer<Date> {
    @Override
    public void write(Kryo kryo, Output out, Date date) {
      out.writeVarLong(date.getTime(), false);
    }

    @Override
    public Date read(Kryo kryo, Input in, Class<? extends Date> type) {
      return new Date(in.readVarLong(false));
    }
  }
}
