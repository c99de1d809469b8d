package io.ferrow.internal.module;

import io.ferrow.RustLibrary;
import io.ferrow.RustModule;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.factories.ModuleFactory;
import org.apache.flink.table.module.Module;

/** Serves {@code LOAD MODULE ferrow WITH (...)}. */
public final class RustModuleFactory implements ModuleFactory {
  private static final ConfigOption<List<String>> LIBRARY =
      ConfigOptions.key("library").stringType().asList().noDefaultValue();
  private static final ConfigOption<String> PREFIX =
      ConfigOptions.key("prefix").stringType().defaultValue("");
  private static final ConfigOption<Boolean> SIDECAR =
      ConfigOptions.key("sidecar").booleanType().defaultValue(false);
  private static final ConfigOption<String> WORKER =
      ConfigOptions.key("worker").stringType().noDefaultValue();
  private static final String PARAMETER = "parameter.";

  @Override
  public String factoryIdentifier() {
    return "ferrow";
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of(LIBRARY);
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of(PREFIX, SIDECAR, WORKER);
  }

  @Override
  public Module createModule(Context context) {
    var helper = FactoryUtil.createModuleFactoryHelper(this, context);
    helper.validateExcept(PARAMETER);
    ReadableConfig options = helper.getOptions();
    RustLibrary[] libraries =
        options.get(LIBRARY).stream()
            .map(name -> RustLibrary.fromResource(name, context.getClassLoader()))
            .toArray(RustLibrary[]::new);
    RustModule module = RustModule.withPrefix(options.get(PREFIX), libraries);
    if (options.get(SIDECAR) && options.get(WORKER) != null) {
      throw new ValidationException("Give 'sidecar' or 'worker', and not both");
    }
    module = options.get(SIDECAR) ? module.inSidecar() : module;
    module = options.get(WORKER) != null ? module.inWorker(options.get(WORKER)) : module;
    for (Map.Entry<String, String> option : context.getOptions().entrySet()) {
      if (option.getKey().startsWith(PARAMETER)) {
        String[] words = option.getKey().split("\\.", 3);
        if (words.length < 3) {
          throw new ValidationException(
              "Write '" + option.getKey() + "' as 'parameter.FUNCTION.NAME'");
        }
        module = module.withParameter(words[1], words[2], option.getValue());
      }
    }
    return module;
  }
}
