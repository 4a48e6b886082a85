/** Runnable programs that show Suvanto in use. */
@NullMarked
package dev.suvanto.samples;

import org.jspecify.annotations.NullMarked;
