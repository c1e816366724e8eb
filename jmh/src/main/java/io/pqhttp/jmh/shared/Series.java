package io.pqhttp.jmh.shared;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;

/** Gathers the series of a plot, a value at a time. */
public final class Series {
    private final Map<String, List<Double>> all = new LinkedHashMap<>();

    public void add(String name, double... values) {
        DoubleStream.of(values).forEach(all.computeIfAbsent(name, first -> new ArrayList<>())::add);
    }

    public Map<String, List<Double>> all() {
        return all;
    }
}
