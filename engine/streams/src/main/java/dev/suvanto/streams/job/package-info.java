/** A running pipeline: its options, its handle and its status. */
@NullMarked
package dev.suvanto.streams.job;

import org.jspecify.annotations.NullMarked;
