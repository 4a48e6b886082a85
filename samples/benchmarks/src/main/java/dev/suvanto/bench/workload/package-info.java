/** Each workload does the same work on Suvanto and on its peer, and checks both results. */
@NullMarked
package dev.suvanto.bench.workload;

import org.jspecify.annotations.NullMarked;
