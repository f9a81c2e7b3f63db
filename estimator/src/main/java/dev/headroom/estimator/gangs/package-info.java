/** How many whole gangs fit, and do the parts of one object fit at once? */
@NullMarked
package dev.headroom.estimator.gangs;

import org.jspecify.annotations.NullMarked;
