/** Keeps work going that depends on another system, such as a database or a mirrored cluster. */
@NullMarked
package dev.suvanto.engine.connector;

import org.jspecify.annotations.NullMarked;
