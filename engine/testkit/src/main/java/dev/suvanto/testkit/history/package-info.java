/** A record of what clients did and saw, and a checker of the engine's promises against it. */
@NullMarked
package dev.suvanto.testkit.history;

import org.jspecify.annotations.NullMarked;
