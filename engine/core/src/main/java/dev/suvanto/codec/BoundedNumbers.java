package dev.suvanto.codec;

import com.fasterxml.jackson.core.JsonGenerationException;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.JsonGeneratorDelegate;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Refuses to write a number that the JSON codec would refuse to read. */
final class BoundedNumbers extends JsonGeneratorDelegate {
  BoundedNumbers(JsonGenerator generator) {
    super(generator, false);
  }

  @Override
  public void writeNumber(BigInteger number) throws IOException {
    writeNumber(new BigDecimal(number));
  }

  @Override
  public void writeNumber(BigDecimal number) throws IOException {
    if (number.toString().length() > JsonCodec.MAX_NUMBER_DIGITS) {
      throw new JsonGenerationException(
          "a number is longer than " + JsonCodec.MAX_NUMBER_DIGITS + " characters", this);
    }
    super.writeNumber(number);
  }
}
