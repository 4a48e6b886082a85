/** A real PostgreSQL for tests and benchmarks. */
@NullMarked
package dev.suvanto.testkit.postgres;

import org.jspecify.annotations.NullMarked;
