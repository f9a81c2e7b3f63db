/** What is stranded if some nodes fail? */
@NullMarked
package dev.headroom.estimator.outage;

import org.jspecify.annotations.NullMarked;
