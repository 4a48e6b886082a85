/** What carries the rules: actors, threads, time and chance, on Pekko or from a seed. */
@NullMarked
package dev.suvanto.actors.stage;

import org.jspecify.annotations.NullMarked;
