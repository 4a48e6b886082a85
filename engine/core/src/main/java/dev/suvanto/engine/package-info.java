/** The running engine behind the API. This package and those under it are not for applications. */
@NullMarked
package dev.suvanto.engine;

import org.jspecify.annotations.NullMarked;
