/** What if the running workloads had other sizes, and how far can they grow? */
@NullMarked
package dev.headroom.estimator.load;

import org.jspecify.annotations.NullMarked;
