/** The binary formats of objects, behind {@code Codec.kryo} and {@code Codec.key}; not API. */
@NullMarked
package dev.suvanto.codec.binary;

import org.jspecify.annotations.NullMarked;
