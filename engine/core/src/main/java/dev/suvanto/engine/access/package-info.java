/** Keeps users and rules in the catalog, and judges callers by them. */
@NullMarked
package dev.suvanto.engine.access;

import org.jspecify.annotations.NullMarked;
