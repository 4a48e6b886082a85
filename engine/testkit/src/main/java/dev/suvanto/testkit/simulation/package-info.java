/** Draws a whole run of the engine from one seed, and checks it. */
@NullMarked
package dev.suvanto.testkit.simulation;

import org.jspecify.annotations.NullMarked;
