/** What workloads are made of: data, rounds, scratch space, child JVMs and the two engines. */
@NullMarked
package dev.suvanto.bench.harness;

import org.jspecify.annotations.NullMarked;
