/** Counts flights for each state and day, from two CSV files. */
@NullMarked
package dev.suvanto.samples.flights;

import org.jspecify.annotations.NullMarked;
