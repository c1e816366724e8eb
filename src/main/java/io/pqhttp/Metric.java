package io.pqhttp;

import java.util.Set;
import software.amazon.awssdk.metrics.MetricCategory;
import software.amazon.awssdk.metrics.MetricLevel;
import software.amazon.awssdk.metrics.SdkMetric;

/**
 * Not from {@link SdkMetric#create}, which refuses a name twice, as when two applications share one copy of the SDK.
 */
final class Metric<T> implements SdkMetric<T> {
    private static final Set<MetricCategory> CATEGORIES = Set.of(MetricCategory.CORE, MetricCategory.HTTP_CLIENT);

    private final String name;
    private final Class<T> valueClass;

    Metric(String name, Class<T> valueClass) {
        this.name = name;
        this.valueClass = valueClass;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Set<MetricCategory> categories() {
        return CATEGORIES;
    }

    @Override
    public MetricLevel level() {
        return MetricLevel.INFO;
    }

    @Override
    public Class<T> valueClass() {
        return valueClass;
    }

    @Override
    public String toString() {
        return name;
    }
}
