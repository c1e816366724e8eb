package io.pqhttp.internal.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The settings that an engine honours, if it does not have them all. Whatever is not listed is refused, so a new
 * setting cannot be dropped in silence.
 *
 * @param anyValue those that it honours in full
 * @param someValues those that it honours only with one of these values
 */
public record HonouredSettings(Set<Setting<?>> anyValue, Map<Setting<?>, Set<?>> someValues) {

    /** The names of the settings that are asked for and not honoured. */
    public List<String> refused(ResolvedOptions options) {
        List<String> names = new ArrayList<>();
        options.required().forEach((setting, value) -> {
            Set<?> values = someValues.getOrDefault(setting, Set.of());
            if (!anyValue.contains(setting) && !values.contains(value)) {
                boolean nameTheConstant = !values.isEmpty() && value instanceof Enum;
                names.add(nameTheConstant ? setting.name() + "(" + value + ")" : setting.name());
            }
        });
        return names;
    }
}
