/** Gangs as Kubernetes, other schedulers and operators declare them, and Kueue's queues. */
@NullMarked
package dev.headroom.kubernetes.internal.decode.gangs;

import org.jspecify.annotations.NullMarked;
