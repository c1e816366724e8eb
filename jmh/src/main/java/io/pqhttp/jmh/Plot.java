package io.pqhttp.jmh;

import java.awt.Color;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.knowm.xchart.CategoryChart;
import org.knowm.xchart.CategoryChartBuilder;
import org.knowm.xchart.CategorySeries;
import org.knowm.xchart.VectorGraphicsEncoder;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYChartBuilder;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.internal.chartpart.Chart;
import org.knowm.xchart.style.Styler;
import org.knowm.xchart.style.lines.SeriesLines;
import org.knowm.xchart.style.markers.SeriesMarkers;

/** Charts, as SVG. In each, a series has a value for each category, or null or NaN for none. */
final class Plot {
    private static final Color[] COLOURS = Stream.of(
                    0x0072b2, 0xe69f00, 0x999999, 0xcc79a7, 0x009e73, 0xd55e00, 0x56b4e9, 0x000000)
            .map(Color::new)
            .toArray(Color[]::new);
    private static final int WIDTH = 1100;
    private static final int HEIGHT = 440;

    /** A series whose name starts so is drawn dashed, in the colour of the one that has the rest for its name. */
    static final String PUBLISHED = "published: ";

    private Plot() {}

    /** Grouped bars. */
    static void bars(
            Path file, String title, String unit, List<String> categories, Map<String, List<@Nullable Double>> series)
            throws IOException {
        CategoryChart chart = categories(title, unit, categories, series);
        chart.getStyler().setYAxisMin(0.0);
        save(chart, file);
    }

    /** Dots on a logarithmic scale, on which a bar would have no honest base. */
    static void dots(
            Path file, String title, String unit, List<String> categories, Map<String, List<@Nullable Double>> series)
            throws IOException {
        CategoryChart chart = categories(title, unit + " (log scale)", categories, series);
        chart.getStyler()
                .setDefaultSeriesRenderStyle(CategorySeries.CategorySeriesRenderStyle.Scatter)
                .setOverlapped(true);
        chart.getStyler()
                .setYAxisLogarithmic(true)
                .setPlotGridVerticalLinesVisible(true)
                .setMarkerSize(9);
        chart.getStyler().setYAxisDecimalPattern("0.#");
        save(chart, file);
    }

    private static CategoryChart categories(
            String title, String unit, List<String> categories, Map<String, List<@Nullable Double>> series) {
        boolean crowded = String.join("", categories).length() > 130;
        CategoryChart chart = new CategoryChartBuilder()
                .width(WIDTH)
                .height(crowded ? HEIGHT + 160 : HEIGHT)
                .title(title)
                .yAxisTitle(unit)
                .build();
        chart.getStyler().setPlotGridVerticalLinesVisible(false).setXAxisLabelRotation(crowded ? 90 : 0);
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

    /** Lines over a number, on a logarithmic scale. */
    static void lines(
            Path file, String title, String across, String unit, List<Integer> steps, Map<String, List<Double>> series)
            throws IOException {
        XYChart chart = new XYChartBuilder()
                .width(WIDTH)
                .height(HEIGHT)
                .title(title)
                .xAxisTitle(across + " (log scale)")
                .yAxisTitle(unit + " (log scale)")
                .build();
        chart.getStyler().setYAxisLogarithmic(true).setXAxisLogarithmic(true);
        List<String> ours = series.keySet().stream()
                .filter(name -> !name.startsWith(PUBLISHED))
                .toList();
        series.forEach((name, values) -> {
            int index = ours.indexOf(name.replace(PUBLISHED, ""));
            if (index >= 0) {
                boolean published = name.startsWith(PUBLISHED);
                XYSeries line = chart.addSeries(name, steps, values);
                line.setMarker(published ? SeriesMarkers.NONE : SeriesMarkers.CIRCLE)
                        .setMarkerColor(COLOURS[index]);
                line.setLineStyle(published ? SeriesLines.DASH_DASH : SeriesLines.SOLID)
                        .setLineColor(COLOURS[index]);
            }
        });
        chart.getStyler().setDecimalPattern("0.#");
        save(chart, file);
    }

    private static void save(Chart<?, ?> chart, Path file) throws IOException {
        chart.getStyler()
                .setSeriesColors(COLOURS)
                .setChartBackgroundColor(Color.WHITE)
                .setLegendPosition(Styler.LegendPosition.OutsideE);
        VectorGraphicsEncoder.saveVectorGraphic(chart, file.toString(), VectorGraphicsEncoder.VectorGraphicsFormat.SVG);
    }
}
