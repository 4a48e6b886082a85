/** Limits on memory and growth, reported like workloads whose peer is the limit. */
@NullMarked
package dev.suvanto.bench.limit;

import org.jspecify.annotations.NullMarked;
