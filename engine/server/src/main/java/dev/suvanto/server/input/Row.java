package dev.suvanto.server.input;

import org.jspecify.annotations.Nullable;

/**
 * One record of an input.
 *
 * @param line where it starts, counted from 1
 * @param key the text of the key field, if one was named
 * @param time the text of the time field, if one was named
 * @param value UTF-8
 */
@SuppressWarnings("ArrayRecordComponent") // Passed along once, never compared.
public record Row(long line, @Nullable String key, @Nullable String time, byte[] value) {}
