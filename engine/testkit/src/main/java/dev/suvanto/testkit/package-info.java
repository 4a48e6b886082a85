/** Engines for tests, with time and faults under the test's control. */
@NullMarked
package dev.suvanto.testkit;

import org.jspecify.annotations.NullMarked;
