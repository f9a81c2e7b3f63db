/** How many more pods the ResourceQuotas of their namespaces admit. */
@NullMarked
package dev.headroom.estimator.quota;

import org.jspecify.annotations.NullMarked;
