package io.pqhttp.internal.settings;

import java.util.List;

/**
 * Socket options, where -1 keeps the system's default. Neither list is to be changed.
 *
 * @param tcp in the order of crt-native's socket.h
 * @param udp the send buffer, the receive buffer and the traffic class
 */
@SuppressWarnings("ArrayRecordComponent")
public record SocketOptions(int[] tcp, List<Integer> udp) {}
