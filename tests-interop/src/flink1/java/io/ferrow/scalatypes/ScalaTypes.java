package io.ferrow.scalatypes;

import java.util.Arrays;
import java.util.List;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.scala.typeutils.CaseClassTypeInfo;
import org.apache.flink.api.scala.typeutils.OptionTypeInfo;
import org.apache.flink.api.scala.typeutils.ScalaCaseClassSerializer;
import org.apache.flink.api.scala.typeutils.TraversableSerializer;
import org.apache.flink.api.scala.typeutils.TraversableTypeInfo;
import scala.Product;
import scala.collection.JavaConverters;
import scala.collection.Seq;
import scala.collection.generic.CanBuildFrom;
import scala.collection.immutable.List$;

/** Flink's Scala types, put together as its {@code createTypeInformation} macro does. */
@SuppressWarnings({"deprecation", "rawtypes", "serial", "unchecked"})
final class ScalaTypes {
  private ScalaTypes() {}

  static TypeInformation<?> caseClass(
      Class<? extends Product> type, List<String> names, TypeInformation<?>... fields) {
    return new CaseClassTypeInfo(
        type, new TypeInformation<?>[0], list((Object[]) fields), list(names.toArray())) {
      @Override
      public TypeSerializer createSerializer(ExecutionConfig config) {
        TypeSerializer<?>[] serializers = new TypeSerializer<?>[fields.length];
        for (int i = 0; i < fields.length; i++) {
          serializers[i] = fields[i].createSerializer(config);
        }
        return new ScalaCaseClassSerializer(type, serializers);
      }
    };
  }

  static TypeInformation<?> option(TypeInformation<?> content) {
    return new OptionTypeInfo(content);
  }

  static TypeInformation<?> traversable(Class<?> type, TypeInformation<?> element) {
    return new TraversableTypeInfo(type, element) {
      @Override
      public TypeSerializer createSerializer(ExecutionConfig config) {
        return createSerializer(config.getSerializerConfig());
      }

      @Override
      public TypeSerializer createSerializer(SerializerConfig config) {
        String code = type.getName() + "[" + element.getTypeClass().getName() + "]";
        return new TraversableSerializer(element.createSerializer(config), code) {
          // The macro gives source code that names both types, which Flink compiles.
          @Override
          public CanBuildFrom compileCbf(String ignored) {
            return List$.MODULE$.canBuildFrom();
          }
        };
      }
    };
  }

  static Seq list(Object... elements) {
    return JavaConverters.asScalaBuffer(Arrays.asList(elements)).toList();
  }
}
