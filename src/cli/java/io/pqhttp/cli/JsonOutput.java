package io.pqhttp.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;

/** An array of objects, in ASCII. */
final class JsonOutput {
    private JsonOutput() {}

    static String of(List<Map<String, Object>> objects) throws IOException {
        StringWriter text = new StringWriter();
        JsonFactory factory =
                JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();
        try (JsonGenerator json = factory.createGenerator(text).useDefaultPrettyPrinter()) {
            json.writeStartArray();
            for (Map<String, Object> object : objects) {
                write(json, object);
            }
            json.writeEndArray();
        }
        return text.toString();
    }

    private static void write(JsonGenerator json, Map<?, ?> facts) throws IOException {
        json.writeStartObject();
        for (Map.Entry<?, ?> fact : facts.entrySet()) {
            json.writeFieldName(fact.getKey().toString());
            if (fact.getValue() instanceof Map<?, ?> inner) {
                write(json, inner);
            } else {
                json.writeObject(fact.getValue());
            }
        }
        json.writeEndObject();
    }
}
