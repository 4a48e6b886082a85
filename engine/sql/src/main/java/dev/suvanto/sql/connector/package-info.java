/** What all connectors share: settings, supervision and status. */
@NullMarked
package dev.suvanto.sql.connector;

import org.jspecify.annotations.NullMarked;
