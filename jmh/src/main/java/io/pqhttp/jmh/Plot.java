package io.pqhttp.jmh;

import java.awt.Color;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.knowm.xchart.CategoryChart;
import org.knowm.xchart.CategoryChartBuilder;
import org.knowm.xchart.VectorGraphicsEncoder;
import org.knowm.xchart.style.Styler;

/** Grouped bars, as SVG. */
final class Plot {
    private static final Color[] COLOURS = {
        new Color(0x0072b2), new Color(0xe69f00), new Color(0x999999), new Color(0xcc79a7)
    };

    private Plot() {}

    /** Each series has a value, or null, for each category. */
    static void bars(
            Path file, String title, String unit, List<String> categories, Map<String, List<@Nullable Double>> series)
            throws IOException {
        CategoryChart chart = new CategoryChartBuilder()
                .width(1100)
                .height(440)
                .title(title)
                .yAxisTitle(unit)
                .build();
        chart.getStyler()
                .setPlotGridVerticalLinesVisible(false)
                .setYAxisMin(0.0)
                .setSeriesColors(COLOURS)
                .setChartBackgroundColor(Color.WHITE)
                .setLegendPosition(Styler.LegendPosition.OutsideE);
        series.forEach((name, values) -> chart.addSeries(name, categories, values));
        VectorGraphicsEncoder.saveVectorGraphic(chart, file.toString(), VectorGraphicsEncoder.VectorGraphicsFormat.SVG);
    }
}
