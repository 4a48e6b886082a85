/** From a send to an acknowledged batch. */
@NullMarked
package dev.suvanto.engine.producer;

import org.jspecify.annotations.NullMarked;
