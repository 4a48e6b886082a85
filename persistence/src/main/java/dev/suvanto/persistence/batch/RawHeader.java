package dev.suvanto.persistence.batch;

import org.jspecify.annotations.Nullable;

/** A record header as it is stored: a UTF-8 name and any bytes. */
@SuppressWarnings("ArrayRecordComponent") // Carries bytes to and from a batch; never compared.
public record RawHeader(byte[] name, byte @Nullable [] value) {}
