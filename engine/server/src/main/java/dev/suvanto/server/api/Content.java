package dev.suvanto.server.api;

import java.util.Map;

/**
 * An answer that is sent as it is.
 *
 * @param type its {@code Content-Type}
 * @param headers each replaces the one of its name that every answer has, such as {@code
 *     Content-Security-Policy}
 */
@SuppressWarnings("ArrayRecordComponent") // Passed along once, never compared.
public record Content(int status, String type, byte[] bytes, Map<String, String> headers) {
  public static Content of(String type, byte[] bytes) {
    return new Content(200, type, bytes, Map.of());
  }
}
