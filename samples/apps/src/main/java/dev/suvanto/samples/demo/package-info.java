/** A shop counts page views per visitor, through a rebalance, a death and a restart. */
@NullMarked
package dev.suvanto.samples.demo;

import org.jspecify.annotations.NullMarked;
