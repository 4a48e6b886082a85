/** Many kinds of input through each interface, to find where Suvanto is least far ahead. */
@NullMarked
package dev.suvanto.bench.survey;

import org.jspecify.annotations.NullMarked;
