/** Seeded traffic and faults that run against a test engine, and are measured and checked. */
@NullMarked
package dev.suvanto.testkit.workload;

import org.jspecify.annotations.NullMarked;
