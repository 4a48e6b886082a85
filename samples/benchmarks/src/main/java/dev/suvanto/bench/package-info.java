/** The benchmark command and its method. */
@NullMarked
package dev.suvanto.bench;

import org.jspecify.annotations.NullMarked;
