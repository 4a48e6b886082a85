/** Turning keys and values into bytes and back. */
@NullMarked
package dev.suvanto.codec;

import org.jspecify.annotations.NullMarked;
