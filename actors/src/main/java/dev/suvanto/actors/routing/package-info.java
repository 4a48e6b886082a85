/** How a request made on any member finds its partition's leader, and outlasts a failover. */
@NullMarked
package dev.suvanto.actors.routing;

import org.jspecify.annotations.NullMarked;
