/** What commands ask of an engine, and how one in this process answers. */
@NullMarked
package dev.suvanto.server.endpoint;

import org.jspecify.annotations.NullMarked;
