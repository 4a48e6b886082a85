/** Administration of a running engine, and checks of a closed one. */
@NullMarked
package dev.suvanto.engine.admin;

import org.jspecify.annotations.NullMarked;
