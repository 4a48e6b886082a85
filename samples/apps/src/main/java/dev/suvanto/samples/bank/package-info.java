/** Sharded event-sourced accounts that keep their total while their JVMs are killed. */
@NullMarked
package dev.suvanto.samples.bank;

import org.jspecify.annotations.NullMarked;
