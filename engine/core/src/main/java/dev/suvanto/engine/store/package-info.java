/** Keys and values held in memory as packed bytes. Knows nothing of topics, codecs or actors. */
@NullMarked
package dev.suvanto.engine.store;

import org.jspecify.annotations.NullMarked;
