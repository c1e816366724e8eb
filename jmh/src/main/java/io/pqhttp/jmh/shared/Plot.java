package io.pqhttp.jmh.shared;

import java.awt.Color;
import java.io.IOException;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.knowm.xchart.CategoryChart;
import org.knowm.xchart.CategoryChartBuilder;
import org.knowm.xchart.CategorySeries;
import org.knowm.xchart.VectorGraphicsEncoder;
import org.knowm.xchart.internal.chartpart.Chart;
import org.knowm.xchart.style.Styler;
import org.knowm.xchart.style.lines.SeriesLines;
import org.knowm.xchart.style.markers.SeriesMarkers;

/** Charts, as SVG. In each, a series has a value for each category, or null or NaN for none. */
public final class Plot {
    private static final Color[] COLOURS = Stream.of(
                    0x0072b2, 0xe69f00, 0x999999, 0xcc79a7, 0x009e73, 0xd55e00, 0x56b4e9, 0x000000)
            .map(Color::new)
            .toArray(Color[]::new);
    private static final int WIDTH = 1100;
    private static final int HEIGHT = 440;

    /** A line with this in its name is dashed, in the colour of the one that is named by what comes before it. */
    public static final String DASHED = ": ";

    private Plot() {}

    /** Grouped bars. */
    public static void bars(
            Path file, String title, String unit, List<String> categories, Map<String, List<@Nullable Double>> series)
            throws IOException {
        CategoryChart chart = categories(title, unit, categories, series);
        chart.getStyler().setYAxisMin(0.0);
        save(chart, file);
    }

    /** Dots on a logarithmic scale, on which a bar would have no honest base. */
    public static void dots(
            Path file, String title, String unit, List<String> categories, Map<String, List<Double>> series)
            throws IOException {
        CategoryChart chart = categories(title, unit + " (log scale)", categories, series);
        logarithmic(chart, CategorySeries.CategorySeriesRenderStyle.Scatter, series);
        save(chart, file);
    }

    private static CategoryChart categories(
            String title, String unit, List<String> categories, Map<String, List<@Nullable Double>> series) {
        boolean crowded = String.join("", categories).length() > 130;
        CategoryChart chart = new CategoryChartBuilder()
                .width(WIDTH)
                .height(categories.size() > 12 ? HEIGHT + 200 : HEIGHT)
                .title(title)
                .yAxisTitle(unit)
                .build();
        chart.getStyler()
                .setPlotGridVerticalLinesVisible(false)
                .setXAxisLabelRotation(!crowded ? 0 : categories.size() > 12 ? 90 : 25);
        series.forEach((name, values) -> {
            List<@Nullable Double> known = values.stream()
                    .map(value -> value == null || value.isNaN() ? null : value)
                    .toList();
            if (known.stream().anyMatch(Objects::nonNull)) {
                chart.addSeries(name, categories, known);
            }
        });
        return chart;
    }

    /** Lines over the steps of a setting, on a logarithmic scale. */
    public static void lines(
            Path file, String title, String across, String unit, List<Integer> steps, Map<String, List<Double>> series)
            throws IOException {
        CategoryChart chart = categories(
                title,
                unit + " (log scale)",
                steps.stream().map(Object::toString).toList(),
                series);
        chart.setXAxisTitle(across);
        logarithmic(chart, CategorySeries.CategorySeriesRenderStyle.Line, series);
        List<String> solid =
                series.keySet().stream().filter(name -> !name.contains(DASHED)).toList();
        chart.getSeriesMap().forEach((name, line) -> {
            Color colour = COLOURS[solid.indexOf(name.split(DASHED)[0])];
            boolean dashed = name.contains(DASHED);
            line.setMarker(dashed ? SeriesMarkers.NONE : SeriesMarkers.CIRCLE).setMarkerColor(colour);
            line.setLineStyle(dashed ? SeriesLines.DASH_DASH : SeriesLines.SOLID)
                    .setLineColor(colour);
        });
        save(chart, file);
    }

    /** Over whole decades, since only those are labelled. */
    private static void logarithmic(
            CategoryChart chart, CategorySeries.CategorySeriesRenderStyle style, Map<String, List<Double>> series) {
        DoubleSummaryStatistics range = series.values().stream()
                .flatMap(List::stream)
                .mapToDouble(Math::log10)
                .filter(Double::isFinite)
                .summaryStatistics();
        chart.getStyler().setDefaultSeriesRenderStyle(style).setOverlapped(true);
        chart.getStyler()
                .setYAxisLogarithmic(true)
                .setPlotGridVerticalLinesVisible(true)
                .setMarkerSize(9);
        chart.getStyler()
                .setYAxisMin(Math.pow(10, Math.floor(range.getMin())))
                .setYAxisMax(Math.pow(10, Math.ceil(range.getMax())))
                .setYAxisDecimalPattern("0.#");
    }

    private static void save(Chart<?, ?> chart, Path file) throws IOException {
        chart.getStyler()
                .setSeriesColors(COLOURS)
                .setChartBackgroundColor(Color.WHITE)
                .setLegendPosition(Styler.LegendPosition.OutsideE);
        VectorGraphicsEncoder.saveVectorGraphic(chart, file.toString(), VectorGraphicsEncoder.VectorGraphicsFormat.SVG);
    }
}
