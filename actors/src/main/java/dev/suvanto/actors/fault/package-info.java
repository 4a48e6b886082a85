/** Why a request to an actor did not succeed. */
@NullMarked
package dev.suvanto.actors.fault;

import org.jspecify.annotations.NullMarked;
