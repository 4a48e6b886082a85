/** Administration of topics and groups, and checks of a closed data directory. */
@NullMarked
package dev.suvanto.admin;

import org.jspecify.annotations.NullMarked;
