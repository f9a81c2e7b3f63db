/** Karmada's estimator protocol over gRPC: a server for one cluster, and a client of any. */
@NullMarked
package dev.headroom.service;

import org.jspecify.annotations.NullMarked;
