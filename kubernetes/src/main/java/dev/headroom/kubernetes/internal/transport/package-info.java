/** Requests to an API server: TLS, proxies and credentials. */
@NullMarked
package dev.headroom.kubernetes.internal.transport;

import org.jspecify.annotations.NullMarked;
