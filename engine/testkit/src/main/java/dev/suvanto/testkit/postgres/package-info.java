/** A real PostgreSQL for this project's tests and benchmarks; not API. */
@NullMarked
package dev.suvanto.testkit.postgres;

import org.jspecify.annotations.NullMarked;
